// Model files, through Assimp.
#pragma once

#include <algorithm>

#include "moonsite/config/prop_config.h"
#include "moonsite/props/model.h"

namespace moonsite {

/// What a model has that is not drawn as it was meant.
using Notices = std::vector<std::string>;

inline void add_notice(Notices& notices, const std::string& text) {
    if (std::ranges::count(notices, text) == 0) notices.push_back(text);
}

/// The prop's model as its file has it, upright and in metres; or a built-in or stored one. Throws InputError
/// if the file, or an image that it needs, cannot be read.
PropModel load_model(const PropConfig& prop, Notices& notices);

}  // namespace moonsite
