// A level draws some of the soil's roughness itself. Counting that again in Hapke's model would darken the
// ground as the camera came nearer.
#pragma once

#include "moonsite/levels/atlas.h"

namespace moonsite {

/// The mean square of the gradient that a level's surface adds to the next one's, over a window of its
/// texels. Rocks are left out: they are not soil.
double added_slope_variance(const Grid& grid, const Window& texels, const HeightField& level,
                            const HeightField& next);

/// For each level, finest first, the tangent of the mean slope angle that is left for Hapke's model to
/// supply.
std::vector<double> unresolved_roughness(std::span<const double> added_variances, double theta_bar_deg);
std::vector<double> unresolved_roughness(const Atlas& atlas, double theta_bar_deg);

}  // namespace moonsite
