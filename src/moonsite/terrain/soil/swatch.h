// A sample of soil two metres square, from which the grain of a whole site is cut: relief at wavelengths from
// 2 to 30 mm, with clods and pebbles lying on it in patches.
#pragma once

#include "moonsite/config/ground_config.h"
#include "moonsite/core/random.h"
#include "moonsite/core/raster.h"

namespace moonsite {

/// On one octave's lattice. Each raster has a mean of 0, and a margin of a few texels.
struct Swatch {
    static constexpr double side_m = 2;
    static constexpr int finest_octave = -10;
    static constexpr int coarsest_octave = -5;
    static constexpr int octave_count = coarsest_octave - finest_octave + 1;

    /// The texels across it, without the margin.
    static int side(int octave) { return static_cast<int>(std::ldexp(side_m, -octave)); }

    Raster<float> height_m;
    Raster<float> shade;       ///< The part by which the albedo is raised.
    float slope_variance = 0;  ///< Along one axis, from texel to texel.
};

/// It holds half the variance and half the clods that the law asks for, since the grain is two layers of it.
/// Every octave shows the same clods, down to those as small as its texel.
Swatch make_swatch(const ReliefConfig& law, Key key, int octave);

}  // namespace moonsite
