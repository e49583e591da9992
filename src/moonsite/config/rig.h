// A camera rig for render-view. Its axes are x right, y down and z forward, from the left camera.
#pragma once

#include "moonsite/config/parameters.h"

namespace moonsite {

struct LampConfig {
    double x_m{};
    double y_m{};
    double z_m{};
    double pan_deg{};
    double tilt_deg{};
    double intensity_cd{};
    double beam_deg{};
};

struct Rig {
    double width_px{};
    double height_px{};
    double fx_px{};
    double fy_px{};
    double cx_px{};
    double cy_px{};
    double baseline_m{};
    double pitch_deg{};
    double step_m{};
    std::vector<LampConfig> lamps;
};

std::vector<Parameter> parameters(LampConfig& lamp);
std::vector<Parameter> parameters(Rig& rig);

/// The defaults if `file` is empty. Intrinsics that the file leaves out are filled in. Throws InputError.
Rig load_rig(const std::filesystem::path& file, std::optional<ivec2> default_size = {});

}  // namespace moonsite
