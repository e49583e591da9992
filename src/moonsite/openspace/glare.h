#pragma once

#include "moonsite/core/image.h"

namespace moonsite {

/// From the Sun's centre to the edge of its glare.
inline constexpr double glare_radius_deg = 6;

/// The glare round the Sun, in RGBA, for a plane that OpenSpace adds to the sky.
Image sun_glare();

}  // namespace moonsite
