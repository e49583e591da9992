// Reprojection into the site frame, on the fixed lattice of an octave.
#pragma once

#include "moonsite/dem/heights.h"

namespace moonsite {

/// Round the part of the raster that lies near enough to the site to matter; of no size if none does.
Bounds footprint_of(const Georeference& georeference, const SiteFrame& frame);

/// Heights less `datum_m`, by Catmull-Rom interpolation; NaN where the nearest pixel has no data. Positions
/// are exact to a hundredth of a pixel.
Raster<float> warp(Heights& heights, const Georeference& georeference, const SiteFrame& frame,
                   const Grid& grid, const Window& window, double datum_m);

}  // namespace moonsite
