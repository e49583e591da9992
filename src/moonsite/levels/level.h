// A level is the terrain on one lattice, kept as square tiles in the atlas.
#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <span>

#include "moonsite/core/grid.h"

namespace moonsite {

inline constexpr int tile_side = 64;

/// Heights are whole numbers of steps. At this many a texel, one step tilts a texel by 0.11 degrees.
inline constexpr int steps_per_texel = 512;
inline constexpr int steps_per_base = 8192;

/// A tile's base, of either sign, and its shift share 16 bits in the shader's table.
inline constexpr int max_tile_base = 8192;
inline constexpr int max_tile_shift = 3;

struct Tile {
    ivec2 slot{-1};  ///< Its column and row in the atlas, in tiles; negative if the level lacks this tile.
    int base = 0;    ///< A texel is `base * steps_per_base + (code << shift)` steps above the origin.
    int shift = 0;

    bool present() const { return slot.x >= 0; }
    int steps(int code) const { return base * steps_per_base + code * (1 << shift); }
};

struct Level {
    double texel_m = 0;
    Window texels;  ///< Round all its tiles, which are numbered from this corner.
    double blend_m = 0;
    std::vector<Tile> tiles;  ///< Row by row.

    Grid grid() const { return {texel_m}; }
    Bounds bounds() const { return grid().bounds(texels); }
    double step_m() const { return texel_m / steps_per_texel; }
    Window tile_range() const { return {0, 0, texels.width / tile_side, texels.height / tile_side}; }
    Window tile_texels(int i, int j) const {
        return {texels.x + i * tile_side, texels.y + j * tile_side, tile_side, tile_side};
    }

    Tile& tile(int i, int j) { return tiles[j * (texels.width / tile_side) + i]; }
    const Tile& tile(int i, int j) const { return tiles[j * (texels.width / tile_side) + i]; }
    bool has_tile(int i, int j) const { return tile_range().contains(i, j) && tile(i, j).present(); }

    ivec2 tile_of(int x, int y) const {
        return {floor_div(x - texels.x, tile_side), floor_div(y - texels.y, tile_side)};
    }
    bool has_texel(int x, int y) const { return has_tile(tile_of(x, y).x, tile_of(x, y).y); }
    bool contains(dvec2 position) const {
        return has_texel(floor_int(position.x / texel_m), floor_int(position.y / texel_m));
    }
    bool has_all(const Window& window) const;
};

/// A level's edge, as seen from the tile that holds `texel`.
class Edge {
public:
    Edge(const Level& level, ivec2 texel);

    /// Metres from a texel's centre to the nearest missing tile, if that is less than a tile away; else
    /// infinity.
    double distance_m(int x, int y) const {
        double nearest = std::numeric_limits<double>::infinity();
        for (const dvec2 centre : std::span(missing_).first(count_)) {
            const dvec2 gap = glm::max(glm::abs(dvec2(x, y) - centre) - tile_side / 2.0, 0.0);
            nearest = std::min(nearest, glm::dot(gap, gap));
        }
        return std::sqrt(nearest) * texel_m_;
    }

    /// The terrain's share in a texel. Within `blend_m` of the level's edge the rest is the next level's
    /// surface, whose texel is `next_texel_m`, and for the last of those texels it is all of it: the two meet
    /// without a step.
    double weight(int x, int y, double next_texel_m) const {
        return smooth_step((distance_m(x, y) - next_texel_m) / (blend_m_ - next_texel_m));
    }

private:
    double texel_m_;
    double blend_m_;
    std::array<dvec2, 9> missing_{};  ///< Centres, in texels.
    std::size_t count_ = 0;
};

}  // namespace moonsite
