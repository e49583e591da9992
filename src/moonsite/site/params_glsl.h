#pragma once

#include <string>

#include "moonsite/config/config.h"
#include "moonsite/geo/frame.h"
#include "moonsite/site/tables.h"

namespace moonsite {

/// The constants that the shaders include. Data only.
std::string params_glsl(const Config& config, const SiteFrame& frame, const Atlas& atlas,
                        const Tables& tables);

}  // namespace moonsite
