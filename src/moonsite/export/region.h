#pragma once

#include "moonsite/terrain/features/catalogue.h"

namespace moonsite {

/// The pixels of a raster export.
struct Region {
    Grid grid;
    Window window;
};

/// Throws InputError unless the window has an area and lies within the map's reach.
void check_window(const Bounds& window);
void check_resolution(double resolution_m);

/// Pixels from the window's south-west corner, enough to cover it. Windows whose corners are whole pixels
/// apart get the same lattice, and so the same values.
Region region_of(const Bounds& window, double resolution_m);

/// Whether Float32 would round the site's heights enough to tilt a pixel by 0.3 degrees.
bool needs_float64(const SiteFrame& frame, double pixel_m);

/// The features centred in `window` that are at least `min_diameter_m` wide.
struct Selection {
    FeatureKind kind;
    Bounds window;
    double min_diameter_m;
};

/// How many the law expects. Throws InputError for a bad window, or for more than 50 million.
double expected_rows(const Config& config, const Selection& selection);

/// The smallest square round the window, with the same centre.
Bounds squared(const Bounds& window);

}  // namespace moonsite
