#include "moonsite/terrain/features/clearing.h"

#include <limits>

namespace moonsite {
namespace {

constexpr double any_size = std::numeric_limits<double>::infinity();

/// From a pad or from under a prop go the features up to `widest_radii` of its radius across.
template <class Feature>
std::vector<Clearing> clearings(const Config& config, std::span<const Feature> own, double widest_radii) {
    const FeatureConfig& wishes = config.features;
    std::vector<Clearing> result;
    const auto clear = [&](const std::vector<dvec2>& centres, double radius_m) {
        for (const dvec2 centre : centres)
            result.push_back({{centre, centre}, radius_m, 0, widest_radii * radius_m});
    };
    clear(wishes.pads_m, wishes.pad_radius_m);
    for (const PropConfig& prop : config.props) clear(prop.position_m, prop.cleared_m);
    if (!wishes.replace || own.empty()) return result;
    Clearing mapped{{dvec2(any_size), dvec2(-any_size)}, 0, any_size, 0};
    for (const Feature& feature : own) {
        const Bounds box = Bounds::around(feature.position, feature.diameter_m / 2);
        mapped.core = {glm::min(mapped.core.min, box.min), glm::max(mapped.core.max, box.max)};
        mapped.min_diameter_m = std::min(mapped.min_diameter_m, feature.diameter_m);
        mapped.max_diameter_m = std::max(mapped.max_diameter_m, feature.diameter_m);
    }
    result.push_back(mapped);
    return result;
}

}  // namespace

std::vector<Clearing> crater_clearings(const Config& config, std::span<const Crater> own) {
    return clearings(config, own, 4);
}

std::vector<Clearing> rock_clearings(const Config& config, std::span<const Rock> own) {
    return clearings(config, own, any_size);
}

}  // namespace moonsite
