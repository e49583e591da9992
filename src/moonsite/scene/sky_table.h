// The Sun and the Earth over a site, for `render-view --sky`.
#pragma once

#include "moonsite/geo/sky.h"
#include "moonsite/site/measured_ground.h"
#include "moonsite/site/site.h"

namespace moonsite {

struct SkyRow {
    Instant time;
    Sky sky;                ///< From the site's origin.
    double sun_past_earth;  ///< The part of the Sun's disk that is not eclipsed.
    double sun_visible;     ///< That, times the part above the rover's skyline.
    double earth_visible;
};

struct SkyTable {
    bool is_range;
    std::vector<SkyRow> rows;
    bool has_dems;
    MeasuredGround ground;  ///< Of which the skyline is made.
};

SkyRow sky_row(const SiteFrame& frame, const LightConfig& light, const Skyline& skyline, Instant time);

/// `when` is one UTC time, or "START/END/STEP" with a step such as 30m, 6h or 1d.
SkyTable sky_table(const Site& site, std::string_view when);

/// JSON for one time, and CSV for a range.
std::string describe(const SkyTable& table);

}  // namespace moonsite
