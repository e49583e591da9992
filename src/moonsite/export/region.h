#pragma once

#include "moonsite/core/grid.h"

namespace moonsite {

/// The pixels of a raster export.
struct Region {
    Grid grid;
    Window window;
};

/// Throws InputError unless the window has an area and lies within the map's reach.
void check_window(const Bounds& window);

/// Pixels from the window's south-west corner, enough to cover it. Windows whose corners are whole pixels
/// apart get the same lattice, and so the same values.
Region region_of(const Bounds& window, double resolution_m);

}  // namespace moonsite
