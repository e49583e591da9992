// Rounding is not terrain: on a gentle slope, whole metres are terraces.
#pragma once

#include "moonsite/core/raster.h"

namespace moonsite {

/// How many pixels round a value its result mostly depends on.
inline constexpr int dequantise_reach = 32;

/// Whether terraces would show. Beside a long pixel, a step is lost in the ground's own roughness.
inline bool rounding_shows(double step_m, double pixel_m) {
    return step_m > 0.005 * pixel_m;
}

/// Smooths heights that were rounded to `step_m`, as far as the rounding allows: none moves by more than half
/// a step, and each scale is left alone wherever the ground has more in it than rounding could explain.
void dequantise(Raster<float>& heights, double step_m);

}  // namespace moonsite
