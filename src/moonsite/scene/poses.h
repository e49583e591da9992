// Where a camera rig stands for each frame.
#pragma once

#include "moonsite/config/rig.h"
#include "moonsite/io/shard.h"
#include "moonsite/scene/scene.h"
#include "moonsite/site/site.h"

namespace moonsite {

inline constexpr std::size_t max_poses = 1'000'000;

struct RigPose {
    std::size_t number;  ///< In the whole sequence, from 0.
    dvec3 eye;           ///< Of the left camera, in Cartesian site metres.
    dmat3 axes;          ///< Its right, down and forward, in site axes.
    Instant time;
    std::string place{};  ///< The "file:line" that it came from; empty on the rover's path.
};

/// Metres above the sphere, with relief as fine as `detail_m`. Any thread may call it.
using GroundHeight = std::function<double(dvec2 map, double detail_m)>;

/// A shard's part of a table of poses; docs/cameras.md lists the columns. Rows without a time of their own
/// count from `start`. Throws InputError, naming the line.
std::vector<RigPose> read_poses(const fs::path& file, const Site& site, const GroundHeight& ground,
                                Instant start, Shard shard);

/// On the rover, which sets off at `start`: every `rig.step_m` along its path, or with no step at each of its
/// stops.
std::vector<RigPose> traverse_poses(const Site& site, const Rig& rig, Instant start, Shard shard);

/// With the rig's size and lens, and as yet no place.
Camera rig_camera(const Rig& rig);

/// Each of the rig's cameras, left first, and its lamps if it has any, in a scene that is otherwise
/// `setting`.
std::vector<Scene> rig_scenes(const Rig& rig, const RigPose& pose, const Scene& setting);

}  // namespace moonsite
