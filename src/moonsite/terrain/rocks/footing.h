// Standing solid rocks on the ground. Each stands on the coarsest octave that shows it, whatever the lattice that
// asks, so that it is in one place at every level of detail.
#pragma once

#include <functional>

#include "moonsite/terrain/rocks/solid.h"

namespace moonsite {

/// Heights above the sphere, with no rock, fillet or grain.
using BareGround = std::function<Raster<double>(const Grid& grid, const Window& window)>;

/// Calls `stand_on` for each. `known` is some bare ground on `known_grid`, which saves asking for it again.
void stand_all(std::span<SolidRock> solids, const BareGround& ground, const Grid& known_grid,
               const Raster<double>& known);

}  // namespace moonsite
