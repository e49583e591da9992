#pragma once

#include "moonsite/levels/atlas.h"

namespace moonsite {

/// For each level, the tangent of the mean slope angle that is left for Hapke's model to supply. A level
/// draws some of the soil's roughness itself, and counting that twice would darken the ground as the camera
/// came nearer.
std::vector<double> unresolved_roughness(const Atlas& atlas, double theta_bar_deg);

}  // namespace moonsite
