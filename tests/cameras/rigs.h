#pragma once

#include "moonsite/scene/rig.h"
#include "support/support.h"

namespace moonsite::testing {

/// From the texts of its files.
inline Rig rig_of(const std::vector<std::string>& texts, std::optional<ivec2> size = {}) {
    const Scratch scratch;
    RigSources sources{.size = size};
    for (const std::string& text : texts)
        sources.files.push_back(scratch.write(fmt::format("camera{}", sources.files.size()), text));
    return load_rig(sources);
}

inline std::string refusal_of_rig(const std::vector<std::string>& texts) {
    return refusal([&] { rig_of(texts); });
}

inline bool is_near(const Placement& a, const Placement& b, double tolerance = 1e-6) {
    return glm::distance(a.origin, b.origin) < tolerance && glm::distance(a.axes[0], b.axes[0]) < tolerance &&
           glm::distance(a.axes[2], b.axes[2]) < tolerance;
}

/// Small cameras, one for each model, with distortion as strong as real ones have.
inline const std::vector<std::string> every_lens{
    ("{width_px: 80, height_px: 60, fx_px: 50, fy_px: 51, cx_px: 38, distortion: [-0.28, 0.07, 0.002, "
     "-0.001]}"),
    ("{width_px: 80, height_px: 60, fx_px: 40, distortion: [0.5, 0.1, 0.001, 0.002, 0.01, 0.8, 0.15, 0.01, "
     "0.001, 0, -0.002]}"),
    "{width_px: 80, height_px: 80, lens: fisheye, fx_px: 30, distortion: [0.003, 0.0007, -0.002, 0.0002]}",
    "{width_px: 80, height_px: 60, lens: cahvor, fx_px: 60, distortion: [0.001, -0.1, 0.02, 0.02, -0.03]}",
    "{width_px: 80, lens: dome}",
    "{width_px: 128, lens: equirectangular}"};

}  // namespace moonsite::testing
