// Reprojection into the site frame, on the fixed lattice of an octave.
#pragma once

#include <functional>

#include "moonsite/dem/heights.h"

namespace moonsite {

/// Round the part of the raster that lies near enough to the site to matter; of no size if none does.
Bounds footprint_of(const Georeference& georeference, const SiteFrame& frame);

/// A lattice on the Moon.
struct Target {
    Window window;
    double texel_m;
    std::function<dvec3(int, int)> direction;
};

/// Heights less `datum_m`, by Catmull-Rom interpolation; NaN where the nearest pixel has no data. Positions
/// are exact to a hundredth of a pixel.
Raster<float> warp(Heights& heights, const Georeference& georeference, const Target& target, double datum_m);

}  // namespace moonsite
