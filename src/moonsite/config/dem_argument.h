// Advice that can be typed as it stands.
#pragma once

#include <string>

#include "moonsite/config/dem_config.h"

namespace moonsite {

/// "--dem FILE,band=2,scale=0.5": the file, the options that the user gave, and `changes` in place of any
/// with the same keys.
std::string dem_argument(const DemConfig& dem, std::string_view changes = "");

}  // namespace moonsite
