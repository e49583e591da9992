#include "moonsite/levels/roughness.h"

namespace moonsite {
namespace {

std::optional<dvec2> gradient(const HeightField& ground, dvec2 position) {
    const std::optional<GroundPoint> middle = ground(position);
    if (!middle) return std::nullopt;
    dvec2 rise(0);
    for (const dvec2 step : {dvec2(1, 0), dvec2(-1, 0), dvec2(0, 1), dvec2(0, -1)}) {
        const std::optional<GroundPoint> beside = ground(position + step * middle->texel_m);
        if (!beside) return std::nullopt;
        rise += step * beside->height_m;
    }
    return rise / (2 * middle->texel_m);
}

}  // namespace

double added_slope_variance(const Grid& grid, const Window& texels, const HeightField& level,
                            const HeightField& next) {
    constexpr double steepest_soil = 0.7;
    const ivec2 stride = ivec2(texels.width, texels.height) / 48 + 1;
    double sum = 0;
    double count = 0;
    for (int y = texels.y; y < texels.y_end(); y += stride.y) {
        for (int x = texels.x; x < texels.x_end(); x += stride.x) {
            const std::optional<dvec2> own = gradient(level, grid.centre(x, y));
            if (!own) continue;
            const double added = glm::length(*own - gradient(next, grid.centre(x, y)).value_or(*own));
            sum += added < steepest_soil ? square(added) : 0;
            ++count;
        }
    }
    return sum / std::max(count, 1.0);
}

std::vector<double> unresolved_roughness(std::span<const double> added_variances, double theta_bar_deg) {
    // For Gaussian slopes, tan^2 of the mean slope angle is 2 / pi of the variance along one axis, and
    // variances add.
    const double whole = square(std::tan(radians(theta_bar_deg)));
    std::vector<double> tangents(added_variances.size());
    double resolved = 0;
    for (std::size_t i = tangents.size(); i-- > 0;) {
        resolved += added_variances[i] / pi;
        tangents[i] = std::sqrt(std::max(whole - resolved, whole / 4));
    }
    return tangents;
}

std::vector<double> unresolved_roughness(const Atlas& atlas, double theta_bar_deg) {
    // Beyond the last level lies a level plain.
    const auto surface_of = [&](std::size_t index) -> HeightField {
        if (index == atlas.levels.size()) return [](dvec2) { return GroundPoint{0, 1}; };
        return [&atlas, &level = atlas.levels[index]](dvec2 position) -> std::optional<GroundPoint> {
            const std::optional<double> height_m = atlas.height_m(level, position);
            return height_m ? std::optional(GroundPoint{*height_m, level.texel_m}) : std::nullopt;
        };
    };
    std::vector<double> variances(atlas.levels.size());
    for (std::size_t i = 0; i < variances.size(); ++i) {
        const Level& level = atlas.levels[i];
        variances[i] = added_slope_variance(level.grid(), level.texels, surface_of(i), surface_of(i + 1));
    }
    return unresolved_roughness(variances, theta_bar_deg);
}

}  // namespace moonsite
