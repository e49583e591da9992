// L01 to L04: relief and craters together, against what has been measured on the Moon. Those figures belong
// to a preset, so they are skipped where its laws were changed or a DEM takes their place.
#pragma once

#include "moonsite/terrain/terrain.h"
#include "moonsite/verify/report/check.h"

namespace moonsite {

std::vector<Check> check_landscape(const Config& nominal, const Terrain& generator);

}  // namespace moonsite
