#pragma once

#include "moonsite/site/site.h"

namespace moonsite {

/// For one UTC time, the Sun and Earth from the site's origin, as JSON. For "START/END/STEP", with a step
/// such as 30m, 6h or 1d, the same as CSV, with the part of each disk that is above the rover's skyline.
std::string sky_report(const Site& site, std::string_view when);

}  // namespace moonsite
