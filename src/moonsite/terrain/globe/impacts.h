// The large craters of the whole Moon: the named ones, and random ones that the lava has not drowned.
#pragma once

#include "moonsite/terrain/features/features.h"
#include "moonsite/terrain/globe/face.h"

namespace moonsite {

inline constexpr double least_impact_m = 8192;

/// When the maria were laid.
inline constexpr double lava_age_myr = 3600;

struct Impact {
    dvec3 centre;   ///< A Moon-fixed direction.
    Crater crater;  ///< Without a position.
};

/// Oldest first: those of at least `min_diameter_m` that are centred within `reach` radians of `centre`. Any
/// two calls agree on those that both give.
std::vector<Impact> impacts_on(const Face& face, const Config& config, double min_diameter_m,
                               const dvec3& centre, double reach);

}  // namespace moonsite
