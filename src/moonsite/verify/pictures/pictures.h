// Every check that needs a picture.
#pragma once

#include "moonsite/verify/pictures/stage.h"

namespace moonsite {

/// A16, C01 to C08 and C11 at each of OpenSpace's view scales, then C12 and C13.
std::vector<Check> check_pictures(Stage& stage, const std::vector<double>& view_scales);

struct Gallery {
    Check check;                                       ///< C14
    std::vector<std::pair<std::string, Image>> views;  ///< By id.
};

Gallery draw_every_view(Stage& stage, ivec2 size);

}  // namespace moonsite
