// What a new site has that was asked for, but may not have been meant.
#pragma once

#include "moonsite/props/prop.h"
#include "moonsite/site/rover.h"
#include "moonsite/terrain/terrain.h"

namespace moonsite {

/// Of the plane that best fits a landing pad.
struct PadTilt {
    dvec2 position_m;
    double tilt_deg;
};

/// The rover's chassis enters the box round a prop.
struct Collision {
    std::size_t prop;  ///< Counted from 0.
    dvec2 position_m;  ///< Of the rover, when it first does.
};

/// A prop stands further from the vertical than a lander safely could.
struct Lean {
    std::size_t prop;  ///< Counted from 0.
    double angle_deg;
};

/// The part of the rover's path that lies outside the DEM in which the site does.
struct PathOffDem {
    std::string dem;
    double length_m;
    std::vector<std::size_t> waypoints;  ///< Counted from 0.
};

struct Cautions {
    std::vector<PadTilt> pads;
    std::vector<Collision> collisions;
    std::optional<PathOffDem> off_dem;
    std::vector<Lean> leans{};
};

Cautions find_cautions(const Terrain& terrain, const RoverPath& path, std::span<const Prop> props);

}  // namespace moonsite
