// A rock as a solid: a shape, placed in map metres east and north and metres above the sphere. It is the same
// at every resolution, and the tracer, the shaders and the exports all take it from here.
#pragma once

#include "moonsite/core/random.h"
#include "moonsite/core/raster.h"
#include "moonsite/geometry/mesh.h"
#include "moonsite/terrain/features/features.h"
#include "moonsite/terrain/rocks/shapes.h"

namespace moonsite {

struct SolidRock {
    /// In radii of the catalogue's diameter. Nothing of a rock, its fillet included, is further from its
    /// position.
    static constexpr double reach = 2.4;

    Rock rock;
    int shape_number;
    const RadialShape* shape;
    dvec3 centre;
    glm::mat3 to_shape;  ///< From an offset from the centre.
    Box bounds;          ///< Of all that may be above the soil.
    float unit_m;        ///< The shape's unit of height.
    float foot;          ///< The shape's z at the top of the soil that is banked against it.
    float fillet_m;      ///< The height of that bank.
    float albedo;        ///< Relative to that of an average rock.

    /// Chooses its bumps and speckle.
    int texture_variant() const { return static_cast<int>(rock.id & 63U); }

    bool touches(const Bounds& other) const {
        return bounds.min.x < other.max.x && bounds.max.x > other.min.x && bounds.min.y < other.max.y &&
               bounds.max.y > other.min.y;
    }

    Bounds area() const { return {dvec2(bounds.min), dvec2(bounds.max)}; }
};

/// Standing on level soil of height 0, with its top at the rock's height.
SolidRock random_solid(const Rock& rock, Random random);

/// Moves such a rock to soil with that height and gradient at its position, and leans it with the slope.
void stand_on(SolidRock& solid, double height_m, dvec2 gradient);

/// The rasters that rocks are drawn in. Those that are not wanted are empty.
struct RockRasters {
    Grid grid;
    Window window;
    Raster<double>& ground;
    Raster<float>& heights;  ///< Above the ground.
    Raster<std::uint64_t>& ids;

    /// Keeps the highest rock at a texel.
    void add_rock(int x, int y, double height_m, std::uint64_t id) const {
        if (static_cast<float>(height_m) <= heights.at(x, y)) return;
        heights.at(x, y) = static_cast<float>(height_m);
        if (!ids.empty()) ids.at(x, y) = id;
    }

    /// Raises the soil at a texel, which leaves that much less of any rock above it.
    void add_soil(int x, int y, float depth_m) const {
        if (!ground.empty()) ground.at(x, y) += depth_m;
        if (heights.empty() || heights.at(x, y) == 0) return;
        heights.at(x, y) = std::max(heights.at(x, y) - depth_m, 0.0F);
        if (!ids.empty() && heights.at(x, y) == 0) ids.at(x, y) = 0;
    }
};

/// Banks soil against the rock.
void add_fillet(const SolidRock& solid, const RockRasters& rasters);

/// Draws the upper surface of a rock that has been stood on the ground, which the rasters must hold.
void add_upper_surface(const SolidRock& solid, const RockRasters& rasters);

/// The same, much sooner, for one that is only a few texels wide. It is as `random_solid` made it, and bends
/// with the ground.
void add_narrow_rock(const SolidRock& solid, const RockRasters& rasters);

/// The height of its upper surface above the sphere, or minus infinity beside it.
double top_at(const SolidRock& solid, dvec2 map);

/// The closed surface, buried part included, in 20 `divisions`^2 triangles. Positions are offsets from
/// `solid.centre`. Beyond 40 divisions there is no more detail.
Mesh solid_mesh(const SolidRock& solid, int divisions);

}  // namespace moonsite
