// Frames with ground truth, for vision work. docs/cameras.md describes the files.
#pragma once

#include "moonsite/io/ownership.h"
#include "moonsite/scene/poses.h"
#include "moonsite/sensors/layers.h"
#include "moonsite/tracer/tracer.h"

namespace moonsite {

/// Draws a whole frame in place of the tracer, on the thread that asked for the sequence.
using OtherRenderer = std::function<Frame(const Scene&)>;

struct Sequence {
    Rig rig{};
    std::vector<RigPose> poses{};
    Scene setting{};  ///< Gives each frame its lamp, mode and switches; its gain counts unless `automatic`.
    bool automatic = true;
    FrameLayers layers = default_layers();
    Quality quality{};
    OtherRenderer
        shaders{};  ///< If set, it draws the frames, and they are shown as OpenSpace would show them.
};

struct SequenceReport {
    std::size_t written = 0;             ///< Pictures, one for each camera and pose.
    std::size_t kept = 0;                ///< Those that an earlier run had finished.
    std::vector<std::string> notices{};  ///< Frames on the rover's path whose camera is inside something.
};

/// The ground as the tracer has it, which must outlive the result.
GroundHeight ground_of(const Tracer& tracer);

/// Writes each file as it is finished, and leaves alone those that an earlier run made from the same inputs.
/// Throws InputError before any work if a file may not be replaced, or a listed pose is inside the ground or
/// a prop.
SequenceReport render_sequence(const Site& site, const Terrain& terrain, const Tracer& tracer,
                               const Sequence& sequence, const fs::path& folder, Overwrite overwrite);

}  // namespace moonsite
