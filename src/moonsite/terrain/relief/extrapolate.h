// Joining other ground to the edge of a DEM.
#pragma once

#include "moonsite/core/raster.h"

namespace moonsite {

/// How many texels a difference is carried. Each octave does this, so the width follows the wavelength.
inline constexpr int extrapolation_reach = 15;

/// Adds `difference` to `heights`. Where it is NaN, its nearby values are continued in height and slope, and
/// fade to nothing within `extrapolation_reach`. It must cover that much more than `heights`.
void add_extrapolated(const Raster<double>& difference, Raster<float>& heights);

}  // namespace moonsite
