#include "moonsite/verify/audit/audit.h"

#include "moonsite/openspace/standin/gl.h"
#include "moonsite/photometry/lights.h"
#include "moonsite/verify/audit/anchors.h"
#include "moonsite/verify/audit/eye_level.h"
#include "moonsite/verify/audit/scripts.h"
#include "moonsite/verify/audit/shaders.h"
#include "moonsite/verify/audit/soil.h"
#include "moonsite/verify/pictures/worked_pixel.h"
#include "moonsite/verify/statistics/site_report.h"

namespace moonsite {

Audit audit_site(const Site& site) {
    Audit audit{site.config(), {}, {}, {}, {}, {}};
    const auto add = [&](const std::vector<Check>& more) {
        audit.checks.insert(audit.checks.end(), more.begin(), more.end());
    };
    const LightConfig& light = site.config().light;
    const Hapke soil = hapke_set(light.hapke_set);
    const Bundle bundle = audit_bundle(site);
    const auto shader = [&](const char* name) { return bundle.texts.at(bundle.names.asset_folder() / name); };

    add({check_constants(site.config(), shader("params.glsl")), check_hapke_glsl(shader("hapke.glsl")),
         check_opaque_glsl(shader("opaque.glsl"))});
    add({check_isis(isis_values()), check_rolo(rolo_values()), check_orientation(orientation_values()),
         check_sky(sky_values())});
    add(check_soil(light.hapke_set, soil));
    add({check_h_function(soil.w),
         check_full_earth(light.earth_albedo, earthshine(light.earth_albedo, 0, earth_mean_distance_m))});

    SiteReport statistics = check_site(site);
    add(statistics.checks);
    audit.statistics_html = std::move(statistics.html);

    Stage stage(site, bundle);
    audit.renderer = reinterpret_cast<const char*>(glGetString(GL_RENDERER));
    add(check_scripts(site, stage.user_dir(), bundle.names));
    Gallery gallery = draw_every_view(stage, {384, 216});
    add({gallery.check});
    for (auto& [id, image] : gallery.views)
        audit.pictures.emplace_back(id + ": " + stage.plan(id).title, std::move(image));
    // View space is in metres times a scale. At eye height it is 14,000 in OpenSpace 0.21.4, and 26 in
    // 0.22.0.
    add(check_pictures(stage, {14000, 26, 1}));
    add({check_traced_depth(stage.terrain), check_grain_brightness(site.config()),
         check_rock_shapes(hand_samples(stage.terrain))});
    audit.worked_pixel = worked_pixel(stage);

    std::ranges::sort(audit.checks, {}, &Check::id);
    return audit;
}

}  // namespace moonsite
