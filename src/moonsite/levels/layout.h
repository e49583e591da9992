#pragma once

#include <span>

#include "moonsite/config/config.h"
#include "moonsite/levels/level.h"

namespace moonsite {

/// The atlas fills one image of the largest size, and half as much again spills into the tables.
inline constexpr int max_atlas_slots = 256 * 384;

/// At a `levels.quality` of 1, each level reaches this many of its texels from the path.
inline constexpr double margin_texels = 512;

/// Somewhere besides the rover's path that a camera comes: a point of a flight, or a named place.
struct Viewpoint {
    dvec2 position;
    double height_m;  ///< Above the ground. It gets only the levels that reach further than this.
};

/// Which tiles each level has, and where they go in the atlas.
struct Layout {
    /// Finest first; each lies inside the next, and the last is a full rectangle.
    std::vector<Level> levels;
    ivec2 atlas_size{0};
    double quality = 0;

    // What had to give way.
    bool is_narrowed = false;  ///< The levels have a lower `quality` than was asked, so that they fit.
    int dropped_levels = 0;    ///< Finest levels left out because even the narrowest would not fit.
    int far_viewpoints = 0;    ///< Those that lack a fine level, being too far from the path for its index.
};

/// Throws InputError if `levels.rectangles` do not fit in an image.
Layout plan_layout(const Config& config, std::span<const Viewpoint> viewpoints = {});

}  // namespace moonsite
