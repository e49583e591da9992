// Where a flight goes. This much of it needs no ground, so the levels can be planned round it.
#pragma once

#include "moonsite/config/config.h"
#include "moonsite/geometry/spline.h"
#include "moonsite/levels/layout.h"

namespace moonsite {

class Course {
public:
    /// Throws InputError, naming the waypoint, for an unknown place or time, or a position out of reach.
    Course(const FlightConfig& flight, const Config& config);

    /// When each waypoint is reached, from 0.
    const std::vector<double>& arrivals_s() const { return arrivals_s_; }

    Viewpoint at(double seconds) const { return {position_.at(seconds), height_.at(seconds).x}; }

    /// Through a value for each waypoint, in step with the camera's progress.
    Spline in_step(const std::vector<dvec2>& values) const;

    /// Calls `visit(seconds)` from `from_s` up to `to_s`, each time that the camera has moved by about
    /// `heights` times its height, or less.
    void walk(double from_s, double to_s, double heights, const std::function<void(double)>& visit) const;

private:
    Course(const FlightConfig& flight, const std::vector<Viewpoint>& waypoints);

    std::vector<double> arrivals_s_;
    std::vector<double> heights_m_;
    Spline position_;
    Spline height_;
};

/// How far east, west, north and south of the site the levels are sure to reach.
double level_reach_m(const Config& config);

/// Where the ground should be fine, beside the rover's path: at `levels.places_m` and under the user's
/// flights. Throws InputError for a flight that cannot be flown.
std::vector<Viewpoint> viewpoints_of(const Config& config);

}  // namespace moonsite
