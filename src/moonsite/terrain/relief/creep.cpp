#include "moonsite/terrain/relief/creep.h"

namespace moonsite {

void add_crept_band(const ReliefConfig& law, int octave, const Raster<float>& band,
                    const Raster<float>& parent, Raster<float>& heights) {
    constexpr int span = 5;  // parent texels either way, so that small craters do not count as slopes
    constexpr double starts_at = 0.07;
    constexpr double full_at = 0.3;
    const double per_m = 1 / std::ldexp(4.0 * span, octave);
    for_each_texel(heights.window().coarsened(2), [&](int i, int j) {
        const dvec2 gradient = per_m * dvec2(parent.at(i + span, j) - parent.at(i - span, j),
                                             parent.at(i, j + span) - parent.at(i, j - span));

        // The band's derivative down the slope is largest in waves whose crests follow the contours.
        const double slope = glm::length(gradient) + 1e-9;
        const glm::vec2 push =
            gradient * (law.creep / 2 * smooth_step((slope - starts_at) / (full_at - starts_at)) / slope);
        for_each_texel({2 * i, 2 * j, 2, 2}, [&](int x, int y) {
            heights.at(x, y) += band.at(x, y) + push.x * (band.at(x + 1, y) - band.at(x - 1, y)) +
                                push.y * (band.at(x, y + 1) - band.at(x, y - 1));
        });
    });
}

}  // namespace moonsite
