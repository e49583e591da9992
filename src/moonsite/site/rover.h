#pragma once

#include <string>

#include "moonsite/config/config.h"
#include "moonsite/io/files.h"
#include "moonsite/levels/atlas.h"

namespace moonsite {

/// The views show the rover this long after it sets off.
inline constexpr double view_delay_s = 16;

struct RoverStop {
    double time_s;
    dvec3 position;  ///< On the map, and the height of the ground under the chassis above the origin.
    double heading_deg;
    double pitch_deg = 0;
    double roll_deg = 0;
};

using RoverPath = std::vector<RoverStop>;

/// Stops at most 25 cm apart, one on each waypoint.
RoverPath drive(const RoverConfig& rover, const Atlas& atlas);

/// Between stops; the rover waits at either end.
RoverStop rover_at(const RoverPath& path, double time_s);

std::string rover_csv(const RoverPath& path);
RoverPath read_rover_csv(const fs::path& path);

}  // namespace moonsite
