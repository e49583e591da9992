// Trajectories as the TUM, KITTI and EuRoC benchmarks write them, and setting them down on the site.
#pragma once

#include "moonsite/scene/poses.h"

namespace moonsite {

/// KITTI's poses have no times. Its camera took ten frames a second.
inline constexpr double untimed_step_s = 0.1;

/// Where a trajectory's first pose goes.
struct Start {
    dvec2 map{0};
    double heading_deg = 0;
    double height_m = 0;  ///< Above the ground; 0 for the rover's eye height.
};

/// From "X,Y,HEADING" or "X,Y,HEADING,HEIGHT". Throws InputError.
Start parse_start(std::string_view text);

struct Placing {
    std::optional<Start> start{};  ///< Without one, positions are in site axes.
    bool follow_ground = false;    ///< Every pose is then at the start's height above the ground.
};

/// A trajectory, or a table with Moonsite's own columns. Throws InputError, naming the line.
Poses read_poses(const fs::path& file, const Rig& rig, const PoseContext& context,
                 const Placing& placing = {});

}  // namespace moonsite
