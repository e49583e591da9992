// A square of one level of the ground, in the forms that rays and shading need. Its vertices are texel
// centres, numbered from 0 to `tile_side`, and a cell is the bilinear patch between four.
#pragma once

#include <array>
#include <compare>

#include "moonsite/levels/albedo_map.h"
#include "moonsite/terrain/terrain.h"

namespace moonsite {

inline constexpr int tile_bits = 6;
static_assert(tile_side == 1 << tile_bits);

struct TileName {
    int level = -1;
    int x = 0;
    int y = 0;

    auto operator<=>(const TileName&) const = default;
};

/// The tile's own samples, with a border for slopes.
struct TileHeights {
    static constexpr int side = tile_side + 3;

    /// `sample` runs from vertex -1 to vertex `tile_side` + 1.
    explicit TileHeights(const Sample& sample);

    static int index(int x, int y) {
        assert(x >= -1 && x < side - 1 && y >= -1 && y < side - 1);
        return (y + 1) * side + x + 1;
    }

    /// The lowest bit of each height is 1 on a rock that is a height field. The next few hold the grain's
    /// shade.
    static constexpr int shade_bits = 6;
    static constexpr int plain_shade = 24;  ///< The code of soil that is no lighter or darker.
    static constexpr float shade_step = 0.02F;

    double base_m;  ///< Above the sphere.
    float grain_variance;
    std::vector<SolidRock> rocks;
    std::array<float, std::size_t{side} * side> above_base_m;
};

/// What a ray meets: the tile's surface, the next level's on the same vertices, and a pyramid that bounds
/// both. Heights are 16-bit codes, so that one gather fetches both surfaces.
struct TileGeometry {
    static constexpr int side = tile_side + 1;
    static constexpr int least_scale = 2;  ///< The smallest nodes have 4 x 4 cells.
    static constexpr int pyramid_width = tile_side >> least_scale;

    /// `parent` is the tile of the next level that holds this one, or null if there is to be no blending.
    TileGeometry(const TileName& name, const TileHeights& own, const TileHeights* parent, double texel_m);

    /// Nodes of 2^scale cells, up to a whole tile, start at this row of `maxima`.
    static int first_row(int scale) { return 2 * pyramid_width - (2 * tile_side >> scale); }

    /// Above the sphere, of the surface that is a part `blend` of the way to the next level's.
    double height_m(ivec2 cell, dvec2 within, float blend) const;

    /// No soil in these cells is higher above the sphere.
    double highest_m(const Window& cells, int scale) const;

    std::span<const SolidRock> rocks;  ///< Those of `own`.
    double rocks_top_m = -HUGE_VAL;    ///< Above the sphere.
    double base_m = 0;                 ///< The height of code 0 above the sphere.
    float step_m = 0;

    /// Grain has crumbs finer than any texel, which fray the edges of its shadows. So it shades a point as if
    /// it were this much further away, where the penumbra is wider.
    float softness_m = 0;
    float detail_m = 0;  ///< The most that this level stands above the next.

    /// Its own in the low half, and the next's in the high. They are read four at a time, hence two to spare.
    std::array<std::int32_t, std::size_t{side} * side + 2> codes;
    std::array<float, std::size_t{2} * pyramid_width * pyramid_width> maxima;

    float top() const { return maxima[std::size_t{pyramid_width} * first_row(tile_bits)]; }
};

/// The soil's albedo, in squares of `albedo_spacing` cells. As in the shaders' table, each has a code for
/// each corner: south-west in the lowest byte, then south-east, north-west and north-east.
struct TileAlbedo {
    explicit TileAlbedo(const Raster<float>& albedo);

    std::array<std::int32_t, std::size_t{albedo_cells} * albedo_cells> corners;
};

}  // namespace moonsite
