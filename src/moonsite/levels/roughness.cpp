#include "moonsite/levels/roughness.h"

namespace moonsite {
namespace {

std::optional<dvec2> gradient(const Atlas& atlas, const Level& level, dvec2 position) {
    dvec2 rise(0);
    for (const dvec2 step : {dvec2(1, 0), dvec2(-1, 0), dvec2(0, 1), dvec2(0, -1)}) {
        const std::optional<double> height = atlas.height_m(level, position + step * level.texel_m);
        if (!height) return std::nullopt;
        rise += step * *height;
    }
    return rise / (2 * level.texel_m);
}

/// The mean square of the gradient that a level adds to the next. Rocks are left out: they are not soil.
double added_variance(const Atlas& atlas, const Level& level, const Level* next) {
    constexpr double steepest_soil = 0.7;
    const ivec2 stride = ivec2(level.texels.width, level.texels.height) / 48 + 1;
    double sum = 0;
    double count = 0;
    for (int y = level.texels.y; y < level.texels.y_end(); y += stride.y) {
        for (int x = level.texels.x; x < level.texels.x_end(); x += stride.x) {
            const dvec2 position = level.grid().centre(x, y);
            const std::optional<dvec2> own = gradient(atlas, level, position);
            if (!own) continue;
            const double added =
                glm::length(*own - (next ? gradient(atlas, *next, position).value_or(*own) : dvec2(0)));
            sum += added < steepest_soil ? square(added) : 0;
            ++count;
        }
    }
    return sum / std::max(count, 1.0);
}

}  // namespace

std::vector<double> unresolved_roughness(const Atlas& atlas, double theta_bar_deg) {
    // For Gaussian slopes, tan^2 of the mean slope angle is 2 / pi of the variance along one axis, and
    // variances add.
    const double whole = square(std::tan(radians(theta_bar_deg)));
    std::vector<double> tangents(atlas.levels.size());
    double resolved = 0;
    for (std::size_t i = tangents.size(); i-- > 0;) {
        resolved +=
            added_variance(atlas, atlas.levels[i], i + 1 < tangents.size() ? &atlas.levels[i + 1] : nullptr) /
            pi;
        tangents[i] = std::sqrt(std::max(whole - resolved, whole / 4));
    }
    return tangents;
}

}  // namespace moonsite
