#pragma once

#include "moonsite/core/raster.h"

namespace moonsite {

/// The scale below which a DEM has lost the ground's roughness: its pixel times a power of two, up to 16.
///
/// Real ground bends about as much at one scale as at the next, and interpolated or smoothed ground half as
/// much with each halving.
double true_resolution_m(const Raster<float>& heights, double texel_m, double pixel_m);

}  // namespace moonsite
