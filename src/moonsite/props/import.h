// Model files, through Assimp.
#pragma once

#include "moonsite/config/config.h"
#include "moonsite/props/model.h"

namespace moonsite {

/// The prop's model as its file has it, turned upright; or a built-in or stored one. Whatever had to be
/// changed or left out is added to `notices`. Throws InputError for what cannot be drawn truly, such as
/// glass.
PropModel load_model(const PropConfig& prop, std::vector<std::string>& notices);

}  // namespace moonsite
