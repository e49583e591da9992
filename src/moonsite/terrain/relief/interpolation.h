// Lagrange interpolation, the one filter that moves heights between lattices. It is exact for polynomials, so
// the steepest slope leaves no ripple.
#pragma once

#include <array>

#include "moonsite/core/raster.h"

namespace moonsite {

/// Weights of samples 1 - N/2 to N/2, for a point `fraction` of the way from sample 0 to sample 1.
template <int N>
constexpr std::array<double, N> lagrange_weights(double fraction) {
    constexpr int sample_zero = N / 2 - 1;
    std::array<double, N> weights{};
    for (int i = 0; i < N; ++i) {
        double numerator = 1;
        double denominator = 1;
        for (int j = 0; j < N; ++j) {
            numerator *= i == j ? 1 : fraction + (sample_zero - j);
            denominator *= i == j ? 1 : i - j;
        }
        weights[i] = numerator / denominator;
    }
    return weights;
}

/// The texels of the next coarser octave that `upsample` reads. The window's sides and corner must be even.
inline Window upsample_source(const Window& window) {
    return window.coarsened(2).grown(6);
}

/// Doubles the resolution, with 12 points.
Raster<float> upsample(const Raster<float>& parent, const Window& window);

/// The texels of `from` that `resample` reads.
Window resample_source(const Grid& from, const Grid& to, const Window& window);

/// Any change of resolution or phase, with 6 points.
Raster<double> resample(const Raster<double>& source, const Grid& from, const Grid& to, const Window& window);

}  // namespace moonsite
