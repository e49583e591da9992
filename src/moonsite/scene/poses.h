// Where a camera rig stands for each frame.
#pragma once

#include "moonsite/scene/rig.h"
#include "moonsite/site/site.h"

namespace moonsite {

inline constexpr std::size_t max_poses = 1'000'000;
inline constexpr double longest_sequence_s = 3.2e8;  // ten years

/// In site axes.
struct Motion {
    dvec3 velocity_m_per_s{0};
    dvec3 spin_per_s{0};  ///< Along the axis of turning, in radians.
};

struct RigPose {
    std::size_t number;  ///< In the whole sequence, from 0.
    dvec3 eye;           ///< The rig's origin, in Cartesian site metres.
    dmat3 axes;          ///< Its right, down and forward, in site axes.
    Instant time;
    std::string place{};              ///< The "file:line" that it came from; empty on the rover's path.
    std::optional<Placement> next{};  ///< Where the rig is in the next frame.
    Motion motion{};
    std::optional<double> gain{};  ///< An exposure of its own, in place of an automatic one.

    Placement placement() const { return {eye, axes}; }

    /// If it keeps its motion.
    Placement placement_after(double seconds) const;
};

/// With its `next` and `motion`. It moves evenly toward the next pose, or without one as it came from the
/// previous; and not at all between poses of the same time.
RigPose with_neighbours(RigPose pose, const RigPose* previous, const RigPose* next);

/// A sequence's poses. Finding the ground under one takes time, so each is worked out when it is asked for.
struct Poses {
    std::size_t count = 0;
    std::function<RigPose(std::size_t)> at{};  ///< Throws InputError, naming the line.
    std::vector<std::string> notices{};        ///< How the file was understood, where it leaves that open.
    std::string advice{};                      ///< Ends the message about a pose that is in the ground.
};

Poses listed_poses(std::vector<RigPose> poses);

/// The first and every `step`th after it, numbered anew.
Poses thinned(Poses poses, std::size_t step);

/// Metres above the sphere, with relief as fine as `detail_m`. Any thread may call it.
using GroundHeight = std::function<double(dvec2 map, double detail_m)>;

/// What a pose is measured from.
struct PoseContext {
    SiteFrame frame;
    double eye_height_m;  ///< For a pose that gives no height.
    GroundHeight ground;
    Instant start;  ///< For one that gives no date.

    /// The point that high above the ground at a map position.
    dvec3 above_ground(dvec2 map, double height_m) const;

    /// Throws InputError, beginning with `place`, if a camera cannot be that far from the site.
    void require_within_reach(const dvec3& eye, const std::string& place) const;
};

/// The site's axes, carried along the great circle to a point. Near a pole, true north would swing right
/// round within a few metres.
dmat3 carried_axes(const SiteFrame& frame, const dvec3& eye);

/// The columns of a table of poses; docs/cameras.md describes them.
const std::vector<std::string>& pose_columns();

/// Throws InputError.
Poses read_pose_table(const fs::path& file, const PoseContext& context);

/// One row of such a table, from its columns and cells. Throws InputError.
RigPose pose_from(const KeyValues& columns, const PoseContext& context);

/// On the rover, which sets off at `start`: every `rig.step_m` along its path, or with no step at each of its
/// stops.
Poses traverse_poses(const Site& site, const Rig& rig, Instant start);

}  // namespace moonsite
