// Cameras and lamps that move together. A rig's axes are x right, y down and z forward.
#pragma once

#include "moonsite/io/files.h"
#include "moonsite/scene/scene.h"

namespace moonsite {

/// A sensor's whole frame is in memory at once.
inline constexpr double most_sensor_pixels = 8192.0 * 8192;

struct RigCamera {
    std::string name;
    ivec2 size;
    Lens lens;
    Placement mount{};  ///< On the rig.
};

struct Rig {
    std::vector<RigCamera> cameras{};      ///< At least one.
    std::vector<Lamp> lamps{};             ///< In the rig's axes.
    std::optional<SensorConfig> sensor{};  ///< With its gain filled in.
    double pitch_deg = 0;
    double step_m = 0;
    BodyAxes body_axes = BodyAxes::automatic;
    std::optional<Placement> on_body{};  ///< Where a calibration has the rig, from its IMU.
    std::vector<std::string> notices{};  ///< What its user might not expect.
};

using KeyValues = std::vector<std::pair<std::string, std::string>>;

struct RigSources {
    std::vector<fs::path> files{};  ///< At most one rig, and any calibrations that were made together.
    KeyValues settings{};           ///< A rig's keys, with values in YAML. They apply after the rig's file.
    std::optional<ivec2> size{};    ///< For a rig that gives none. A calibration is scaled to it.
};

/// Throws InputError.
Rig load_rig(const RigSources& sources);

/// The size and lens for which a tracer should keep ground.
Camera usual_camera(const Rig& rig);

/// Each of the rig's cameras, and its lamps if it has any, in a scene that is otherwise `setting`.
std::vector<Scene> rig_scenes(const Rig& rig, const Placement& in_site, const Scene& setting);

}  // namespace moonsite
