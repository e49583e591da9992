#pragma once

#include <vector>

#include "moonsite/geo/ray_cast.h"

namespace moonsite {

/// The elevation of the ground's outline against the sky, for each whole degree of azimuth.
struct Skyline {
    std::vector<double> elevations_deg;

    /// How far a direction, in site axes, is above the outline.
    double clearance_deg(const dvec3& direction) const;
};

/// As seen from `eye`: a map position and a height. Steps are 1 % of the distance, from 1 m.
Skyline trace_skyline(const SiteFrame& frame, const HeightField& ground, const dvec3& eye);

}  // namespace moonsite
