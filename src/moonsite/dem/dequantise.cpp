#include "moonsite/dem/dequantise.h"

#include "moonsite/core/parallel.h"

namespace moonsite {
namespace {

/// The weights of an even five-tap filter, beside the centre's, which makes their sum 1.
struct Taps {
    float near;
    float far;
};

constexpr Taps low_pass{4.0F / 16, -1.0F / 16};  // keeps cubics, so it flattens no hill
constexpr Taps blur{4.0F / 16, 1.0F / 16};

/// Filters along one axis, with taps `spacing` apart. A pair of taps is dropped if either has no data, which
/// keeps the slope at an edge.
Raster<float> filtered(const Raster<float>& in, Taps taps, ivec2 spacing) {
    const Window& window = in.window();
    Raster<float> out(window);
    for (int y = window.y; y < window.y_end(); ++y) {
        std::ranges::copy(in.row(y), out.row(y).begin());
        for (const auto& [distance, weight] : {std::pair(1, taps.near), std::pair(2, taps.far)}) {
            const ivec2 step = distance * spacing;
            const int count = window.width - 2 * step.x;
            if (y - step.y < window.y || y + step.y >= window.y_end() || count <= 0) continue;
            const float* before = &in.at(window.x, y - step.y);
            const float* centre = &in.at(window.x + step.x, y);
            const float* after = &in.at(window.x + 2 * step.x, y + step.y);
            float* sum = &out.at(window.x + step.x, y);
            for (int i = 0; i < count; ++i) {
                const float change = weight * (before[i] + after[i] - 2 * centre[i]);
                sum[i] += std::isnan(change) ? 0 : change;
            }
        }
    }
    return out;
}

Raster<float> filtered(const Raster<float>& in, Taps taps, int spacing) {
    return filtered(filtered(in, taps, ivec2(spacing, 0)), taps, ivec2(0, spacing));
}

/// A V-cycle of the à trous wavelet transform. Each pass proposes to drop one scale, and the proposal is
/// taken where it stays within the rounding.
Raster<float> smoothed(const Raster<float>& rounded, const Window& window, float step) {
    const float half = step / 2;
    Raster<float> heights(window);
    for_each_texel(window, [&](int x, int y) { heights.at(x, y) = rounded.at(x, y); });
    Raster<float> excess(window);
    for (const int spacing : {1, 2, 4, 8, 4, 2, 1}) {
        const Raster<float> proposed = filtered(heights, low_pass, spacing);
        for_each_texel(window, [&](int x, int y) {
            const float beyond = std::abs(proposed.at(x, y) - rounded.at(x, y)) - half;
            excess.at(x, y) = beyond > 0 ? beyond : 0;
        });
        const Raster<float> mean_excess = filtered(filtered(excess, blur, 1), blur, spacing);

        // Most of the rounding's own noise is in the finest scale, so that is dropped more readily.
        const float per_tolerance = 1 / (step * (spacing == 1 ? 0.2F : 0.02F));
        for_each_texel(window, [&](int x, int y) {
            const float doubt = mean_excess.at(x, y) * per_tolerance;
            const float taken = doubt < 1 ? 1 - doubt : 0;
            const float moved = heights.at(x, y) + taken * (proposed.at(x, y) - heights.at(x, y));
            heights.at(x, y) = std::min(std::max(moved, rounded.at(x, y) - half), rounded.at(x, y) + half);
        });
    }
    return heights;
}

}  // namespace

void dequantise(Raster<float>& heights, double step_m) {
    constexpr int side = 384;  // with its margin, a piece stays near the second-level cache
    const Window all = heights.window();
    Raster<float> result(all);
    const std::vector<Window> pieces = all.split(side);
    parallel_for_each(pieces, [&](const Window& piece) {
        const Raster<float> smooth =
            smoothed(heights, piece.grown(dequantise_reach).clipped(all), static_cast<float>(step_m));
        for_each_texel(piece, [&](int x, int y) { result.at(x, y) = smooth.at(x, y); });
    });
    heights = std::move(result);
}

}  // namespace moonsite
