#pragma once

#include "moonsite/config/config.h"
#include "moonsite/dem/tiles.h"

namespace moonsite {

/// Settles what depends on the finest DEM file: turns positions in its map coordinates into a latitude, a
/// longitude and site metres, and puts a site that the user did not choose at its centre, unless it is
/// global.
void place_site(Config& config);

/// The same, with the configuration's DEMs already open.
void place_site(Config& config, const std::vector<Tiles>& dems);

}  // namespace moonsite
