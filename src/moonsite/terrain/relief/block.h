// The unit in which the ground of an octave is computed and cached.
#pragma once

#include "moonsite/core/raster.h"

namespace moonsite {

inline constexpr int block_side = 208;
inline constexpr int coarsest_octave = 18;

/// The coarsest octave that a DEM has, and that the ground can be asked for.
inline constexpr int top_dem_octave = 15;

/// Block (0, 0) is centred on the site, so ground near the site needs one block of each coarse octave.
inline Window block_window(ivec2 block) {
    return {block.x * block_side - block_side / 2, block.y * block_side - block_side / 2, block_side,
            block_side};
}

inline Window blocks_touching(const Window& w) {
    return Window{w.x + block_side / 2, w.y + block_side / 2, w.width, w.height}.coarsened(block_side);
}

/// The texels of all the blocks that a window touches.
inline Window whole_blocks(const Window& texels) {
    const Window blocks = blocks_touching(texels);
    const Window first = block_window({blocks.x, blocks.y});
    return {first.x, first.y, blocks.width * block_side, blocks.height * block_side};
}

/// Heights as a double and small floats, which keeps centimetre texels smooth at any altitude.
struct Block {
    double base_m = 0;
    Raster<float> above_base;
};

}  // namespace moonsite
