// The sources of light. Irradiance is relative to the Sun's at 1 AU.
#pragma once

#include "moonsite/core/math.h"

namespace moonsite {

inline constexpr double sunlight_lx = 133800;            // Darula 2005
inline constexpr double sun_radius_deg = 959.63 / 3600;  // at 1 AU
inline constexpr double earth_radius_m = 6371e3;
inline constexpr double earth_mean_distance_m = 384400e3;

/// The part of a disk that is above a straight horizon, when its centre is `radii` above it.
inline double disk_above(double radii) {
    const double x = std::clamp(radii, -1.0, 1.0);
    return 1 - (std::acos(x) - x * std::sqrt(1 - x * x)) / pi;
}

/// From a Lambert sphere of the given geometric albedo, at a phase angle in radians.
inline double earthshine(double albedo, double phase, double distance_m) {
    return albedo * (std::sin(phase) + (pi - phase) * std::cos(phase)) / pi *
           square(earth_radius_m / distance_m);
}

/// From a Gaussian beam, `off_axis` radians from its axis.
inline double lamplight(double intensity_cd, double beam_deg, double off_axis, double distance_m) {
    return intensity_cd / sunlight_lx / square(distance_m) *
           std::exp2(-square(2 * off_axis / radians(beam_deg)));
}

}  // namespace moonsite
