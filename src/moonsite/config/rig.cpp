#include "moonsite/config/rig.h"

#include "moonsite/config/settings.h"
#include "moonsite/core/error.h"
#include "moonsite/core/image.h"

namespace moonsite {

std::vector<Parameter> parameters(LampConfig& lamp) {
    using enum Source;
    // clang-format off
    return {
        {"x_m", number(lamp.x_m, -100, 100), "0", assumed, "Right of the left camera."},
        {"y_m", number(lamp.y_m, -100, 100), "-0.1", assumed, "Below it."},
        {"z_m", number(lamp.z_m, -100, 100), "0", assumed, "Ahead of it."},
        {"pan_deg", number(lamp.pan_deg, -180, 180), "0", assumed, "Turned to the right of the camera's axis."},
        {"tilt_deg", number(lamp.tilt_deg, -90, 90), "0", assumed, "Turned up from it."},
        {"intensity_cd", number(lamp.intensity_cd, 0, 1e8), "20000", assumed, "On its axis."},
        {"beam_deg", number(lamp.beam_deg, 1, 180), "40", assumed, "Full width of its Gaussian beam at half power."},
    };
    // clang-format on
}

std::vector<Parameter> parameters(Rig& rig) {
    using enum Source;
    // clang-format off
    return {
        {"width_px", number(rig.width_px, 1, max_image_side), "1280", assumed, "Of each image."},
        {"height_px", number(rig.height_px, 1, max_image_side), "720", assumed, ""},
        {"fx_px", number(rig.fx_px, 1, 1e7), "762.7", derived, "Focal length. If left out, the field of view is 80 degrees."},
        {"fy_px", number(rig.fy_px, 1, 1e7), "762.7", derived, "If left out, the same as `fx_px`."},
        {"cx_px", number(rig.cx_px, -1e5, 1e5), "639.5", derived,
         "Principal point, with the top left pixel's centre at (0, 0) as in OpenCV. If left out, the middle."},
        {"cy_px", number(rig.cy_px, -1e5, 1e5), "359.5", derived, ""},
        {"baseline_m", number(rig.baseline_m, 0, 100), "0", assumed, "A second camera this far to the right; 0 for none."},
        {"pitch_deg", number(rig.pitch_deg, -90, 90), "0", assumed, "On the rover: the rig tilted up by this."},
        {"step_m", number(rig.step_m, 0.01, 1e4), "5", assumed, "On the rover: the distance between frames."},
        {"lamps", records(rig.lamps), "[]", assumed, "In place of the view's own lamp."},
    };
    // clang-format on
}

Rig load_rig(const std::filesystem::path& file, std::optional<ivec2> default_size) {
    Rig rig;
    Settings settings(parameters(rig));
    if (default_size) std::tie(rig.width_px, rig.height_px) = std::pair(default_size->x, default_size->y);
    if (!file.empty()) settings.apply_file(file);
    if (rig.width_px != std::floor(rig.width_px) || rig.height_px != std::floor(rig.height_px)) {
        throw InputError("{}: width_px and height_px must be whole numbers", file.string());
    }
    const auto unless_given = [&](const char* key, double& field, double value) {
        field = settings.given().contains(key) ? field : value;
    };
    unless_given("fx_px", rig.fx_px,
                 settings.given().contains("fy_px") ? rig.fy_px : rig.width_px / 2 / std::tan(radians(40.0)));
    unless_given("fy_px", rig.fy_px, rig.fx_px);
    unless_given("cx_px", rig.cx_px, (rig.width_px - 1) / 2);
    unless_given("cy_px", rig.cy_px, (rig.height_px - 1) / 2);
    return rig;
}

}  // namespace moonsite
