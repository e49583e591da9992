#pragma once

#include "moonsite/config/config.h"

namespace moonsite {

/// Settles what depends on the finest DEM file: turns positions in its map coordinates into a latitude, a
/// longitude and site metres, and puts a site that the user did not choose at its centre.
void place_site(Config& config);

}  // namespace moonsite
