#pragma once

#include "moonsite/export/raster/layers.h"
#include "moonsite/geo/time.h"

namespace moonsite {

/// The fraction of `times` at which the Sun's centre is above the skyline of the ground at each texel.
RasterLayer illumination_layer(const Terrain& terrain, bool rocks, std::span<const Instant> times);

}  // namespace moonsite
