// Which craters a DEM has, or would have.
#pragma once

#include "moonsite/config/ground_config.h"
#include "moonsite/terrain/features/features.h"
#include "moonsite/terrain/stored_dem.h"

namespace moonsite {

/// A DEM shows every crater as wide as its resolution, and any narrower one that lowers a pixel by more than
/// this share of the resolution.
inline constexpr double least_seen_depth = 1.0 / 32;

/// A DEM would have shown no crater narrower than this.
double narrowest_seen_m(const StoredDem& dem, CratersOnDems rule);

/// Whether a DEM would have shown a crater whose floor is now `depth_m` below the ground round it.
bool would_show(const StoredDem& dem, CratersOnDems rule, double diameter_m, double depth_m);

/// Whether one of the user's craters is in the DEM already, so that digging it would make it twice.
bool has_listed_crater(const StoredDem& dem, ListedOnDems rule, const Crater& crater);

}  // namespace moonsite
