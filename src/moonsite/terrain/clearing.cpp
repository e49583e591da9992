#include "moonsite/terrain/clearing.h"

#include <limits>

namespace moonsite {
namespace {

constexpr double any_size = std::numeric_limits<double>::infinity();

template <class Feature>
std::vector<Clearing> clearings(const FeatureConfig& wishes, std::span<const Feature> own,
                                double widest_on_pad_m) {
    std::vector<Clearing> result;
    result.reserve(wishes.pads_m.size() + 1);
    for (const dvec2 pad : wishes.pads_m)
        result.push_back({{pad, pad}, wishes.pad_radius_m, 0, widest_on_pad_m});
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
    return clearings(config.features, own, 4 * config.features.pad_radius_m);
}

std::vector<Clearing> rock_clearings(const Config& config, std::span<const Rock> own) {
    return clearings(config.features, own, any_size);
}

}  // namespace moonsite
