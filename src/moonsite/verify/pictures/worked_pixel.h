#pragma once

#include "moonsite/verify/pictures/stage.h"

namespace moonsite {

/// One sunlit pixel of T01, from its angles to its radiance, as a Markdown table that a calculator can
/// follow.
std::string worked_pixel(Stage& stage);

}  // namespace moonsite
