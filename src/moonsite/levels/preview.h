#pragma once

#include "moonsite/levels/atlas.h"

namespace moonsite {

/// The level nearest to 300 m across.
const Level& preview_level(const Atlas& atlas);

/// The middle of a level, at most `max_side` texels across, in grey from above with north up and a low Sun in
/// the east.
Image shaded_relief(const Atlas& atlas, const Level& level, int max_side);

}  // namespace moonsite
