// Drawing one feature into a raster. A texel's result does not depend on the raster's window.
#pragma once

#include <variant>

#include "moonsite/core/raster.h"
#include "moonsite/terrain/craters/crater_profile.h"

namespace moonsite {

/// Where a feature falls on a lattice.
struct Footprint {
    dvec2 centre;   ///< A fractional lattice index.
    double radius;  ///< In texels. Shapes are functions of the offset from the centre in these units.
    double reach;   ///< In radii. The shape is 0 from here outward.

    Window texels() const {
        const double r = radius * reach;
        return Window::between(ceil_int(centre.x - r), ceil_int(centre.y - r), ceil_int(centre.x + r),
                               ceil_int(centre.y + r));
    }
};

/// The profile must be parabolic.
void add_crater(Raster<float>& heights, const Footprint& footprint, const FreshProfile& profile,
                double depth_m);

/// Turns a circle into an uneven curve: a profile is read at radius r (1 + Re sum of harmonics[n - 2] e^inθ).
struct Outline {
    std::array<glm::vec2, 7> harmonics{};

    /// The most that it can push a profile outward, as a factor.
    double stretch() const {
        double sum = 0;
        for (const glm::vec2 harmonic : harmonics) sum += glm::length(harmonic);
        return 1 / (1 - sum);
    }
};

/// The footprint's reach must allow for the outline's stretch.
void add_profile(Raster<float>& values, const Footprint& footprint, const WornProfile& profile, double scale,
                 const Outline* outline = nullptr);

/// What spoils a crater's symmetry. Each part has a `shift`, which is added to the radius at which the
/// profile is read and so frays the rim, and a `lift`, which is added to the height. All fade out by `reach`.
struct Lumps {
    struct Wave {
        glm::vec2 cycles;  ///< Per radius.
        float phase;       ///< In cycles.
        float shift;
        float lift;
    };

    struct Bulge {
        glm::vec2 centre;
        float per_radius2;
        float shift;
        float lift;
    };

    static constexpr double reach = 1.65;  ///< In radii.
    static constexpr double terraces_per_radius = 7;

    std::vector<Wave> waves;
    std::vector<Bulge> bulges;
    float terracing = 0;  ///< At 1 the treads, on the outer half of the radius, are level.
    float at_centre = 0;  ///< How much of the lumps is left there.

    bool empty() const { return waves.empty() && bulges.empty() && terracing == 0; }
};

/// The footprint's reach must allow for the outline's stretch.
void add_lumpy_profile(Raster<float>& values, const Footprint& footprint, const WornProfile& profile,
                       double scale, const Outline& outline, const Lumps& lumps);

/// A dome over an outline of radius 1 + Re((u + iv)^3 lobes) / |u + iv|^3.
struct Cap {
    glm::vec2 lobes;
};

/// The lowest of several planes, roughened by zigzag waves that run through the solid.
struct Facets {
    struct Plane {
        float at_centre;
        glm::vec2 gradient;
    };

    struct Buckle {
        glm::vec3 wave;  ///< Cycles per unit of u, v and depth below the top.
        float height;
    };

    std::array<Plane, 16> planes;
    std::array<Buckle, 9> buckles;
};

/// Of height 1 at its centre, in coordinates (u, v) along two axes that turn and stretch it.
struct RockShape {
    static constexpr double reach = 1.75;
    static constexpr double least_aspect = 0.8;  ///< The length of `u_axis`; that of `v_axis` is its inverse.

    glm::vec2 u_axis;
    glm::vec2 v_axis;
    std::variant<Cap, Facets> form;
};

/// Where the rock is higher than `heights`, it replaces them, and `id` goes into `ids` unless that is empty.
void add_rock(Raster<float>& heights, Raster<std::uint64_t>& ids, const Footprint& footprint,
              const RockShape& shape, double height_m, std::uint64_t id);

}  // namespace moonsite
