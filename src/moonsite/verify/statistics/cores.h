// Squares from the middle of each level, decoded from the atlas and split into relief and features.
#pragma once

#include "moonsite/levels/atlas.h"
#include "moonsite/terrain/terrain.h"

namespace moonsite {

/// All in metres, from arbitrary datums.
struct Core {
    const Level* level;
    Raster<float> heights{};
    Raster<float> relief{};    ///< The atlas less the craters and rocks that the configuration calls for.
    Raster<float> features{};  ///< The atlas less the relief that the configuration calls for.

    const Window& window() const { return heights.window(); }
};

/// Clear of the blends, and of each other within a level. They point into `atlas`.
std::vector<Core> cut_cores(const Terrain& terrain, const Atlas& atlas);

}  // namespace moonsite
