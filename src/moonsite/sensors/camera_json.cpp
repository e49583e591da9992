#include "moonsite/sensors/camera_json.h"

namespace moonsite {

std::string precise_utc(Instant time) {
    std::string text = format_utc(time, 6);
    text.erase(text.find_last_not_of('0') + 1);
    if (text.ends_with('.')) text.pop_back();
    return text;
}

std::vector<double> distortion_of(const Lens& lens) {
    const std::span<const double> all = lens.projection.coefficients();
    std::size_t count = all.size();
    if (lens.projection.model() == LensModel::opencv) {
        for (const std::size_t fewer : {8, 5, 4}) {
            if (std::ranges::all_of(all.subspan(fewer), [](double k) { return k == 0; })) count = fewer;
        }
    }
    return {all.data(), all.data() + count};
}

Json camera_json(const Scene& scene) {
    const Lens& lens = scene.camera.lens;
    const dmat3 k = glm::transpose(lens.matrix());
    const dmat3 rows = glm::transpose(scene.camera.axes);
    return {{"utc", precise_utc(scene.time)},    {"size_px", scene.camera.size},
            {"K", {k[0], k[1], k[2]}},           {"lens", lens_model_name(lens.projection.model())},
            {"distortion", distortion_of(lens)}, {"camera_to_site", {rows[0], rows[1], rows[2]}},
            {"position_m", scene.camera.eye},    {"gain", scene.gain}};
}

}  // namespace moonsite
