// Hapke's reflectance of a particulate surface (Hapke 2012), in double precision: the oracle of
// shaders/hapke.glsl.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

#include "moonsite/core/math.h"

namespace moonsite {

enum class PhaseFunction : std::uint8_t { legendre, double_henyey_greenstein };

struct Hapke {
    PhaseFunction phase_function;
    double w;  ///< Single-scattering albedo.
    double b;  ///< With c, the shape of the phase function.
    double c;
    double bs0;  ///< Shadow hiding: amplitude and width.
    double hs;
    double bc0;  ///< Coherent backscatter: amplitude and width.
    double hc;
    double theta_bar_deg;  ///< Mean slope of the unresolved roughness.
    double k = 1;          ///< Porosity factor.
};

/// A set named by `light.hapke_set`. Parameters are fitted together, so sets are never mixed.
Hapke hapke_set(std::string_view name);

/// Hapke's 2002 approximation to Chandrasekhar's H function.
double h_function(double w, double x);

/// The radiance factor, I/F. Unit vectors, all pointing away from the surface; 0 if either is below it.
double radiance_factor(const Hapke& soil, const dvec3& normal, const dvec3& light, const dvec3& view);

/// The arguments of `radiance_factor`, and what varies from point to point of the ground.
struct Reflection {
    glm::vec3 normal;
    glm::vec3 light;
    glm::vec3 view;
    float tan_theta;  ///< In place of the set's own roughness.
    float surge;      ///< Multiplies both opposition effects.
};

/// The same formula for many points at once, in single precision. Light and view must be above the surface.
void radiance_factors(const Hapke& soil, std::span<const Reflection> reflections, std::span<float> factors);

/// Linear red, green and blue of Apollo 16 soil, relative to green.
inline constexpr std::array soil_colour{1.12, 1.0, 0.82};

/// The part of evenly arriving light that the soil sends back.
double diffuse_albedo(const Hapke& soil);

/// The radiance factor when light and view lie along the normal.
double normal_albedo(const Hapke& soil);

}  // namespace moonsite
