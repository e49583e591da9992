#pragma once

#include "moonsite/levels/atlas.h"
#include "moonsite/terrain/terrain.h"
#include "moonsite/verify/report/check.h"

namespace moonsite {

/// Each stored DEM, at the scale that it resolves, against the atlas; or against the function if no level is
/// that coarse.
Check check_dems(const Terrain& terrain, const Atlas& atlas);

}  // namespace moonsite
