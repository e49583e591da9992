// A15: whether the files hold the terrain function.
#pragma once

#include "moonsite/site/site.h"
#include "moonsite/verify/report/check.h"

namespace moonsite {

/// The most that one code can tilt a texel.
Check check_quantisation(const Atlas& atlas);

/// Every texel of every level.
Check check_levels(const Terrain& terrain, const Atlas& atlas);

/// Every row of both catalogues.
Check check_catalogues(const Terrain& terrain, const Site& site);

}  // namespace moonsite
