// The clods and pebbles of a swatch. They are part of the soil, and in no catalogue.
#pragma once

#include "moonsite/terrain/soil/swatch.h"

namespace moonsite {

/// The most that a patch holds, relative to the mean.
inline constexpr double densest_patch = 6;

/// `per_m2` counts those wider than 1 cm. `patches` is their relative density, on the swatch's coarsest
/// octave.
void add_clods(double per_m2, Key key, const Raster<float>& patches, const Grid& grid, Swatch& swatch);

}  // namespace moonsite
