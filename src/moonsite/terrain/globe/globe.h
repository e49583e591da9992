// The whole Moon: a second function, on the sphere, for the view from orbit.
#pragma once

#include <span>

#include "moonsite/config/config.h"

namespace moonsite {

/// Metres above the sphere in each Moon-fixed unit direction: a sum of random plane waves, with
/// `globe.rms_relief_m`.
std::vector<float> globe_heights(const Config& config, std::span<const dvec3> directions);

}  // namespace moonsite
