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

/// Bilinear, from `value(x, y)` on a lattice that is no finer. It is for smooth weights, where speed matters
/// and creases do not.
template <class Value>
Raster<float> enlarged(const Grid& from, const Grid& to, const Window& window, Value value) {
    // Stretch each row of the source, and then mix pairs of them.
    const Window source = from.covering(to.bounds(window)).grown(1);
    Raster<float> rows({window.x, source.y, window.width, source.height});
    Raster<float> values(source);
    for_each_texel(source, [&](int x, int y) { values.at(x, y) = static_cast<float>(value(x, y)); });
    const auto split = [](double index) {
        return std::pair(floor_int(index), static_cast<float>(index - floor_int(index)));
    };
    for (int x = window.x; x < window.x_end(); ++x) {
        const auto [west, share] = split(from.index(to.centre(x, 0)).x);
        for (int y = source.y; y < source.y_end(); ++y)
            rows.at(x, y) = values.at(west, y) + share * (values.at(west + 1, y) - values.at(west, y));
    }
    Raster<float> result(window);
    for (int y = window.y; y < window.y_end(); ++y) {
        const auto [south, share] = split(from.index(to.centre(0, y)).y);
        std::ranges::transform(rows.row(south), rows.row(south + 1), result.row(y).begin(),
                               [t = share](float a, float b) { return a + t * (b - a); });
    }
    return result;
}

/// The texels of `from` that `resample` reads.
Window resample_source(const Grid& from, const Grid& to, const Window& window);

/// Any change of resolution or phase, with 6 points.
Raster<double> resample(const Raster<double>& source, const Grid& from, const Grid& to, const Window& window);

}  // namespace moonsite
