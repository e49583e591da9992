#pragma once

#include "moonsite/config/config.h"
#include "moonsite/levels/level.h"

namespace moonsite {

/// Which tiles each level has, and where they go in the atlas.
struct Layout {
    std::vector<Level>
        levels;  ///< Finest first; each lies inside the next, and the last is a full rectangle.
    ivec2 atlas_size{0};
    int dropped_levels = 0;  ///< Finest levels left out because the atlas could not hold them.
};

/// Throws InputError if `levels.rectangles` do not fit in an image.
Layout plan_layout(const Config& config);

}  // namespace moonsite
