#pragma once

#include "moonsite/export/raster/layers.h"
#include "moonsite/geo/sky.h"

namespace moonsite {

/// The part of the Sun that the Earth does not hide; 1 if the site has no eclipses.
double sun_strength(const Terrain& terrain, const Sky& sky);

/// The fraction of `times` at which the Sun's centre is above the skyline of the ground at each texel. Each
/// time counts by the Sun's strength.
RasterLayer illumination_layer(const Terrain& terrain, bool rocks, std::span<const Instant> times);

}  // namespace moonsite
