#pragma once

#include "moonsite/core/image.h"
#include "moonsite/levels/level.h"
#include "moonsite/terrain/terrain.h"

namespace moonsite {

/// Chooses the tile's base and shift, and writes the texels of `window` into its slot. Throws InputError if
/// the ground is too high or too steep for any.
void quantise(const Sample& sample, const Window& window, double origin_m, double step_m, Tile& tile,
              Image& atlas);

}  // namespace moonsite
