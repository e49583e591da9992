// What the user asked for and got, but may not have meant.
#pragma once

#include "moonsite/site/staged_props.h"
#include "moonsite/terrain/terrain.h"

namespace moonsite {

/// A sentence each: where the rover's path leaves the DEM or runs through a prop, and which pads are steep.
std::vector<std::string> cautions(const Terrain& terrain, std::span<const PropSummary> props);

}  // namespace moonsite
