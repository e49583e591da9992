// Worlds for simulators, in the site's Cartesian axes: ground, lunar gravity and the Sun.
#pragma once

#include "moonsite/export/mesh/mesh_props.h"
#include "moonsite/geo/time.h"

namespace moonsite {

struct WorldOptions {
    Bounds window;
    double resolution_m;
    double max_error_m;  ///< Of what Gazebo draws. Things collide with every texel.
    bool rocks;
    Instant time;
    std::vector<Prop> props;  ///< Only Gazebo takes any.
};

/// Each returns a summary. Gazebo's heightmaps are square, so it gets the square round the window.
std::string export_gazebo(const Terrain& terrain, const WorldOptions& options, const fs::path& path);
std::string export_mujoco(const Terrain& terrain, const WorldOptions& options, const fs::path& path);

}  // namespace moonsite
