#pragma once

#include "moonsite/levels/atlas.h"
#include "moonsite/terrain/terrain.h"
#include "moonsite/verify/report/check.h"

namespace moonsite {

/// How far the function, and the atlas where it has such a level, depart from each DEM at its pixel's size.
Check check_dems(const Terrain& terrain, const Atlas& atlas);

}  // namespace moonsite
