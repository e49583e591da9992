// Upper bounds on the surface, which let a ray skip empty space without skipping a rock.
#pragma once

#include <array>

#include "moonsite/levels/solids.h"

namespace moonsite {

/// A cell is the bilinear patch between four texel centres; a node bounds a square of cells.
struct Node {
    int top =
        0;  ///< In steps: no lower than the ground and rocks of this level, or any finer, in the square.
    std::uint16_t finer =
        0;  ///< For 4 x 4 cells, a bit for each that a finer level covers. Above: all bits or none.
};

/// Nodes of 4, 8, 16, 32 and 64 cells a side, in that order, each size row by row.
struct TilePyramid {
    static constexpr int first_size = 4;
    static constexpr int first_across = tile_side / first_size;
    static constexpr std::uint16_t all_finer = 0xffff;

    std::array<Node, 256 + 64 + 16 + 4 + 1> nodes;
};

struct Pyramid {
    int slots_across = 0;
    Buffer<TilePyramid> tiles;  ///< By atlas slot; only those in use are filled.

    TilePyramid& of(const Tile& tile) { return tiles[tile.slot.y * slots_across + tile.slot.x]; }
    const TilePyramid& of(const Tile& tile) const { return tiles[tile.slot.y * slots_across + tile.slot.x]; }
};

Pyramid build_pyramid(const Atlas& atlas, std::span<const SolidOverLeaf> solids = {});

}  // namespace moonsite
