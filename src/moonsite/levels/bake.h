#pragma once

#include "moonsite/levels/atlas.h"
#include "moonsite/levels/layout.h"
#include "moonsite/terrain/terrain.h"

namespace moonsite {

/// Samples the terrain into every tile of the layout, on all threads.
Atlas bake_atlas(const Terrain& terrain, const Layout& layout);

/// The solid rocks of all the levels, each once. Those of a stored atlas are sampled again.
std::vector<SolidRock> solids_of(const Terrain& terrain, const Atlas& atlas);

/// The pieces of a level, whole tiles each, that are worth sampling at once.
std::vector<Window> level_chunks(const Level& level);

/// What level `index` should hold in a window of its tiles: the terrain, faded at the edge into the next
/// level. A solid rock has the least height that still marks its cover.
Sample sample_level(const Terrain& terrain, const Atlas& atlas, std::size_t index, const Window& window);

}  // namespace moonsite
