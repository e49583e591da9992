// Frames with ground truth, for vision work.
#pragma once

#include "moonsite/openspace/standin/installed_views.h"
#include "moonsite/scene/poses.h"

namespace moonsite {

struct Sequence {
    Rig rig;
    std::vector<RigPose> poses;
    std::string view;             ///< Gives the light, the exposure and the mode.
    std::optional<Instant> time;  ///< In place of the view's, for poses without their own.
};

/// Writes each camera's picture, radiance, depth, normals, rock rows and pose for each frame; see
/// docs/cameras.md. The folder is replaced only when all is written. Returns the number of pictures.
std::size_t render_sequence(const Site& site, const Atlas& atlas, InstalledViews& views,
                            const Sequence& sequence, const fs::path& folder);

}  // namespace moonsite
