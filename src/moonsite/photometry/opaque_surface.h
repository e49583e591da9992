// The material of hardware, in double precision: the oracle of shaders/opaque.glsl. Isotropic GGX with
// Smith's exact separable masking and Schlick's Fresnel term, over a Lambert body.
#pragma once

#include <cstdint>

#include "moonsite/core/math.h"

namespace moonsite {

class OpaqueSurface {
public:
    static constexpr double least_roughness = 0.045;

    /// `colour` is linear sRGB reflectance, and GGX's alpha is the square of `roughness`. Throws InputError,
    /// naming the value, for one that is out of range or not finite.
    OpaqueSurface(const dvec3& colour, double metallic, double roughness, double ior = 1.5);

    const dvec3& colour() const { return colour_; }
    double metallic() const { return metallic_; }
    double roughness() const { return roughness_; }
    double ior() const { return ior_; }

    /// Per steradian, without the light's cosine. The vectors face outward and may have any length; 0 if the
    /// view or light is not above the surface. Throws InputError for one that is zero or not finite.
    dvec3 brdf(const dvec3& normal, const dvec3& view, const dvec3& light) const;

private:
    dvec3 colour_;
    double metallic_;
    double roughness_;
    double ior_;
};

/// Between an 8-bit sRGB code and linear light, by the exact piecewise curve.
double srgb_to_linear(std::uint8_t code);
std::uint8_t linear_to_srgb(double value);

}  // namespace moonsite
