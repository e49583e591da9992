// Places from which random craters or rocks are left out.
#pragma once

#include <span>

#include "moonsite/config/config.h"
#include "moonsite/core/grid.h"
#include "moonsite/terrain/features/features.h"

namespace moonsite {

struct Clearing {
    Bounds core;
    double radius_m;  ///< Nothing may reach this near the core; if 0, only nothing may be centred in it.
    double min_diameter_m;
    double max_diameter_m;
};

/// The landing pads, the ground under the props, and the area of the user's own features if they replace the
/// random ones.
std::vector<Clearing> crater_clearings(const Config& config, std::span<const Crater> own);
std::vector<Clearing> rock_clearings(const Config& config, std::span<const Rock> own);

/// Of a feature that reaches `reach` of its radii.
inline bool is_cleared(std::span<const Clearing> clearings, dvec2 position, double diameter_m, double reach) {
    return std::ranges::any_of(clearings, [&](const Clearing& c) {
        const double apart_m = glm::distance(position, glm::clamp(position, c.core.min, c.core.max));
        return diameter_m >= c.min_diameter_m && diameter_m <= c.max_diameter_m &&
               apart_m <= (c.radius_m > 0 ? c.radius_m + reach * diameter_m / 2 : 0);
    });
}

}  // namespace moonsite
