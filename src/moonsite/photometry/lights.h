// The sources of light. Irradiance is relative to the Sun's at 1 AU.
#pragma once

#include "moonsite/core/math.h"

namespace moonsite {

inline constexpr double sunlight_lx = 133800;            // Darula 2005
inline constexpr double sun_radius_deg = 959.63 / 3600;  // at 1 AU
inline constexpr double astronomical_unit_m = 149597870700;
inline constexpr double earth_radius_m = 6371e3;
inline constexpr double earth_mean_distance_m = 384400e3;

/// The part of a disk that is above a straight horizon, when its centre is `radii` above it.
inline double disk_above(double radii) {
    const double x = std::clamp(radii, -1.0, 1.0);
    return 1 - (std::acos(x) - x * std::sqrt(1 - x * x)) / pi;
}

/// The part of the Sun's disk that the Earth leaves visible, given the vectors to them in metres. The Earth's
/// air, which reddens a real eclipse, is left out.
inline double sun_past_earth(const dvec3& sun, const dvec3& earth) {
    const double radius = radians(sun_radius_deg) * astronomical_unit_m / glm::length(sun);
    const double other = earth_radius_m / glm::length(earth);
    const double apart = angle_between(sun, earth);
    if (apart >= radius + other) return 1;
    if (apart <= other - radius) return 0;
    // The overlap is a segment of each disk, cut off by their common chord.
    const auto segment = [&](double own, double opposite) {
        const double cosine = (square(apart) + square(own) - square(opposite)) / (2 * apart * own);
        const double half_angle = std::acos(std::clamp(cosine, -1.0, 1.0));
        return square(own) * (half_angle - std::sin(2 * half_angle) / 2);
    };
    return std::clamp(1 - (segment(radius, other) + segment(other, radius)) / (pi * square(radius)), 0.0,
                      1.0);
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
