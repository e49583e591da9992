#include "moonsite/verify/pictures/pictures.h"

#include <fmt/format.h>

#include "moonsite/verify/pictures/brightness.h"
#include "moonsite/verify/pictures/geometry.h"
#include "moonsite/verify/pictures/globe.h"

namespace moonsite {

std::vector<Check> check_pictures(Stage& stage, const std::vector<double>& view_scales) {
    std::vector<Check> checks{check_shadows(stage), check_eclipse(stage)};
    for (const double scale : view_scales) {
        stage.change_scale(scale);
        std::vector<Check> at_scale = check_full_moon(stage);
        for (const auto check : {check_glow, check_heights, check_lamplight, check_sunlight, check_bounce,
                                 check_phase_bands, check_lamp_surge, check_earthshine, check_skyline})
            at_scale.push_back(check(stage));

        for (const Check& check : at_scale) {
            auto same = std::ranges::find(checks, check.id, &Check::id);
            if (same == checks.end())
                same = checks.insert(same, {check.id, check.title, {}, check.skipped_because});
            for (Measurement measurement : check.measurements) {
                measurement.what += fmt::format(", at scale {}", scale);
                same->measurements.push_back(measurement);
            }
        }
    }
    return checks;
}

Gallery draw_every_view(Stage& stage, ivec2 size) {
    Gallery gallery{{"C14", "Every view is drawn, without a NaN"}, {}};
    int spoilt = 0;
    for (const std::string& id : stage.viewer.ids()) {
        const DrawnFrame shot = stage.shoot_as_given(stage.viewer.scene(id), size);
        for_each_texel({0, 0, size.x, size.y}, [&](int x, int y) {
            const dvec3 colour = shot.picture.radiance(x, y);
            const double sum = colour.r + colour.g + colour.b;
            spoilt += std::isfinite(sum) && sum >= 0 ? 0 : 1;
        });
        gallery.views.emplace_back(id, shot.picture.displayed());
    }
    gallery.check.measurements = {
        {fmt::format("spoilt pixels in {} views", gallery.views.size()), "picture", 1.0 * spoilt, 0, 0, 0}};
    return gallery;
}

}  // namespace moonsite
