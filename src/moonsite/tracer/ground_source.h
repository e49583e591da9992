// Where the tracer's ground comes from: the terrain function, or a site's atlas as the shaders draw it.
#pragma once

#include <functional>
#include <memory>

#include "moonsite/levels/atlas.h"
#include "moonsite/terrain/terrain.h"

namespace moonsite {

/// The lattice of one level of detail. It is cut into tiles of `tile_side` cells.
struct Lattice {
    double texel_m;
    ivec2 corner{0};  ///< The texel at which tile (0, 0) starts.

    std::optional<Bounds> extent{};  ///< Of its tiles, if it does not go on for ever.
    double per_m = 1 / texel_m;

    Grid grid() const { return {texel_m}; }
};

/// How the level follows a ray's footprint, which is the width that the ray stands for.
enum class Detail : std::uint8_t {
    blended,  ///< Each level fades into the next as the footprint grows from its texel to the next's.
    stepped,  ///< As in the shaders: the surface steps from level to level, and only its light fades.
};

/// Any thread may call its functions. They must give the same values for the same texel, whatever the window.
struct GroundSource {
    SiteFrame frame;
    std::vector<Lattice> levels;  ///< Finest first. If blended, each texel is twice the last.
    Detail detail;

    /// The ground round a tile, with its rocks as heights or as solids; or nothing if this level lacks it and
    /// a coarser one must serve.
    std::function<std::optional<Sample>(int level, const Window& texels)> heights;

    /// The soil's albedo at every `albedo_spacing`th texel of a tile, out to its far edges.
    std::function<Raster<float>(int level, const Window& texels)> albedo;

    /// How far finer levels may stand above a level with this texel, by rocks that it does not show.
    std::function<double(double texel_m)> unseen_rocks_m;

    /// For each level, the tangent of the mean slope that is left for Hapke's model to supply.
    std::vector<double> roughness;

    /// The albedo under a vertical, in site axes. The map holds only one hemisphere, and crushes that toward
    /// its rim, so this serves beyond `distant_below`, the cosine of the angle from the site. It is empty if
    /// the ground ends sooner.
    std::function<double(const dvec3& up)> distant_albedo{};
    static constexpr float distant_below = 0.65F;
};

/// The terrain function from millimetres up, and beyond its reach the globe. `terrain` must outlive it.
GroundSource terrain_source(const Terrain& terrain);

/// The surface that the shaders draw, which lets the tracer check them pixel by pixel. The arguments must
/// outlive it.
GroundSource atlas_source(const Terrain& terrain, const Atlas& atlas);

}  // namespace moonsite
