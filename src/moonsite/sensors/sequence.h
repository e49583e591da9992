// Frames with ground truth, as files. docs/cameras.md and docs/datasets.md describe them.
#pragma once

#include "moonsite/io/ownership.h"
#include "moonsite/io/shard.h"
#include "moonsite/sensors/capture.h"
#include "moonsite/sensors/data_set.h"

namespace moonsite {

struct Sequence {
    CaptureSettings capture{};
    Poses poses{};
    Shard shard{};
    DataFormat format = DataFormat::frames;
};

struct SequenceReport {
    std::size_t written = 0;  ///< Pictures, one for each camera and pose.
    std::size_t kept = 0;     ///< Those that an earlier run had finished.
    std::vector<std::string> notices{};
};

/// Writes each file as it is finished, and leaves alone those that an earlier run made from the same inputs.
/// Throws InputError before any work if a file may not be replaced, or a listed pose is inside the ground or
/// a prop.
SequenceReport render_sequence(const Site& site, const Terrain& terrain, const Tracer& tracer,
                               const Sequence& sequence, const fs::path& folder, Overwrite overwrite);

}  // namespace moonsite
