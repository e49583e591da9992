// Where a camera rig stands for each frame.
#pragma once

#include "moonsite/config/rig.h"
#include "moonsite/geo/time.h"
#include "moonsite/scene/camera.h"
#include "moonsite/site/site.h"

namespace moonsite {

struct RigPose {
    dvec3 eye;   ///< Of the left camera, in Cartesian site metres.
    dmat3 axes;  ///< Its right, down and forward, in site axes.
    std::optional<Instant> time;
};

/// Rows of x_m, y_m and heading_deg, and optionally height_m above the ground, pitch_deg, roll_deg and utc.
std::vector<RigPose> read_poses(const fs::path& file, const Site& site, const Atlas& atlas);

/// On the rover, every `rig.step_m` along its path.
std::vector<RigPose> traverse_poses(const Site& site, const Rig& rig);

}  // namespace moonsite
