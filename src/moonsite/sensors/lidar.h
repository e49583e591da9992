// Lidar scans of the tracer's scene. docs/lidar.md describes them.
#pragma once

#include "moonsite/config/lidar.h"
#include "moonsite/scene/poses.h"
#include "moonsite/sensors/layers.h"
#include "moonsite/tracer/tracer.h"

namespace moonsite {

/// What one ray met. The fields are the channels of a scan's .npy file.
struct LidarReturn {
    static constexpr float none = std::numeric_limits<float>::quiet_NaN();

    vec3 point{none};  ///< In the lidar's axes.
    float range_m = none;
    float intensity =
        none;        ///< The radiance factor back along the ray: 1 for white Lambert paint that faces it.
    float kind = 0;  ///< A `SurfaceClass`. This and the rest are as in a camera's layers.
    float rock = none;
    float prop = none;
};

inline constexpr int lidar_channels = sizeof(LidarReturn) / sizeof(float);

struct LidarScan {
    std::vector<LidarReturn> returns;  ///< Row by row, each from left to right.
    Json description;
};

/// Any thread may scan. `terrain` must outlive it.
class Scanner {
public:
    Scanner(const Terrain& terrain, std::vector<Prop> props, RockRows rock_rows, LidarConfig lidar);

    const LidarConfig& config() const { return lidar_; }
    const Tracer& tracer() const { return tracer_; }

    /// Of the lidar's own axes, in the site's.
    Placement placement(const RigPose& pose) const;

    /// What the lidar is inside when the rig has that pose; empty if it is in the open.
    std::string obstruction_at(const RigPose& pose) const;

    /// Throws InputError with that, between the pose's place and `advice`.
    void require_open_air(const RigPose& pose, std::string_view advice = "") const;

    /// All its rays leave at one instant.
    LidarScan scan(const RigPose& pose) const;

private:
    const Terrain* terrain_;
    LidarConfig lidar_;
    RockRows rock_rows_;
    Tracer tracer_;
    Labeller labeller_;
};

}  // namespace moonsite
