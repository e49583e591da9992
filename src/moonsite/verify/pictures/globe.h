// The whole Moon, through a telescope.
#pragma once

#include "moonsite/verify/pictures/stage.h"

namespace moonsite {

/// C07, C07b and C07c.
std::vector<Check> check_full_moon(Stage& stage);

/// C13.
Check check_eclipse(Stage& stage);

}  // namespace moonsite
