#pragma once

#include <string>

#include "moonsite/config/config.h"
#include "moonsite/geo/frame.h"
#include "moonsite/gpu/model_layout.h"
#include "moonsite/levels/level.h"

namespace moonsite {

/// The constants that the shaders include. Data only.
std::string params_glsl(const Config& config, const SiteFrame& frame, std::span<const Level> levels,
                        const ModelLayout& model);

}  // namespace moonsite
