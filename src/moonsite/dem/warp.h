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

/// Where the texels of a square fall in the raster: bilinear between its corners, or one by one if even a
/// small square is too distorted for that, as across a seam or at a pole.
struct WarpPatch {
    Window texels;
    std::vector<dvec2> corners{};
    std::vector<dvec2> each{};

    dvec2 pixel(int x, int y) const;
};

/// One lattice's reprojection. Positions are exact to a hundredth of a pixel.
class Warp {
public:
    /// Does all the projecting, which only one thread may. `georeference` must outlive this.
    Warp(const Georeference& georeference, const Target& target);

    /// Heights less `datum_m`, by Catmull-Rom interpolation; NaN where the nearest pixel has no data. Several
    /// warps of one raster may run at once.
    Raster<float> apply(Heights& heights, double datum_m) const;

private:
    /// The squares of pixels that the patches need, freed of rounding and of polar streaks.
    Raster<float> read_pixels(Heights& heights, double datum_m) const;

    const Georeference* georeference_;
    Window texels_;
    int factor_;  ///< Pixels are first averaged in squares of this side.
    std::vector<WarpPatch> patches_;
    Bounds needed_;  ///< In pixels.
};

}  // namespace moonsite
