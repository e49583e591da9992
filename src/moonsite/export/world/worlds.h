// Worlds for simulators, in the site's Cartesian axes: ground, lunar gravity and the Sun.
#pragma once

#include "moonsite/export/mesh/mesh_props.h"
#include "moonsite/export/output.h"
#include "moonsite/geo/time.h"

namespace moonsite {

struct WorldOptions {
    MeshOptions ground;  ///< Its error is of what Gazebo draws, and of separate rocks. Things collide with
                         ///< every texel.
    Instant time;
    std::vector<Prop> props;  ///< Only Gazebo takes any.
    bool relative_paths;      ///< For MuJoCo. Gazebo's always are.
};

struct WorldSun {
    Instant time;
    dvec3 direction;
    bool clears_skyline;
    double uneclipsed;  ///< The part of its disk that the Earth does not hide.

    double strength() const { return clears_skyline ? uneclipsed : 0; }
};

struct WorldResult {
    ivec2 heights;
    std::size_t rocks;  ///< Separate ones.
    dvec3 origin;       ///< In the site's frame.
    WorldSun sun;
};

/// Gazebo's heightmaps are square, so its region must be.
WorldResult export_gazebo(const Terrain& terrain, const WorldOptions& options, const ExportTarget& target);
WorldResult export_mujoco(const Terrain& terrain, const WorldOptions& options, const ExportTarget& target);

}  // namespace moonsite
