// The site's shader against the CPU.
#include "moonsite/verify/audit/shaders.h"
#include "moonsite/verify/pictures/brightness.h"
#include "moonsite/verify/pictures/geometry.h"
#include "moonsite/verify/pictures/globe.h"
#include "moonsite/verify/pictures/pictures.h"
#include "support/stage.h"

namespace moonsite::testing {
namespace {

struct Fault {
    std::string what;
    std::string file;
    std::string from;
    std::string to;
    std::vector<std::function<Check(Stage&)>> caught_by;
};

std::vector<Fault> faults() {
    const auto of_globe = [](const char* id) {
        return [id](Stage& stage) { return named(id, check_full_moon(stage)); };
    };
    const auto every_view = [](Stage& stage) { return draw_every_view(stage, {32, 18}).check; };
    // clang-format off
    return {
        {"heights two steps high", "atlas.glsl", "fieldsOf(bytes).x", "(fieldsOf(bytes).x + 2.0)", {check_heights}},
        {"a lamp 5 % bright", "nodes.asset", "data.lamp_power", "1.05 * data.lamp_power", {check_lamplight}},
        {"a lamp placed in scaled units", "nodes.asset", "data.lamp_offset_m", "data.lamp_offset_m / 26",
         {check_lamplight, check_phase_bands}},
        {"a Sun 5 % bright", "controls.asset", "view.sun)", "1.05 * view.sun)", {check_sunlight, of_globe("C07")}},
        {"an Earth 5 % bright", "controls.asset", "view.earth)", "1.05 * view.earth)", {check_earthshine}},
        {"a bounce 2 % bright", "site_fs.glsl", "tint * viewFactor", "1.02 * tint * viewFactor", {check_bounce}},
        {"rocks 10 % bright", "site_fs.glsl", "*= rock.albedo", "*= 1.1 * rock.albedo", {check_sunlight}},
        {"no shadow hiding", "lighting.glsl", "surge * SOIL_BS0", "0.0", {check_lamp_surge, check_glow}},
        {"Hapke and Lambert swapped", "lighting.glsl", "== MODE_LAMBERT", "!= MODE_LAMBERT",
         {of_globe("C07b"), of_globe("C07c")}},
        {"sight that ends at 20 m", "site_fs.glsl", "if (!landed) discard", "if (!landed || distanceM > 20.0) discard", {check_skyline}},
        {"shadows of a Sun 1 degree lower", "shadow.glsl", "- upward * halfLift", "- 4.75 * upward * halfLift", {check_shadows}},
        {"no eclipses", "params.glsl", "ECLIPSES = true", "ECLIPSES = false", {check_eclipse}},
        {"a NaN in the shadows", "lighting.glsl", "return radiance;", "return sqrt(radiance - 0.01);", {every_view}},
    };
    // clang-format on
}

void require_even_brightness(const std::string& kind) {
    FreshStage stage(kind);
    const Scene morning = stage.viewer.scene("T01");
    for (std::size_t index = 0; index + 1 < stage.atlas.levels.size(); ++index) {
        // As the rover sees a boundary: at a grazing angle. The size of a pixel chooses the level.
        const double texel_m = stage.atlas.levels[index].texel_m;
        const dvec3 target = stage.frame.cartesian({0, 0}, stage.atlas.height_m({0, 0}).value_or(0));
        const dmat3 body = attitude(azimuth_deg(sky_from_site(stage.frame, morning.time).sun) + 140, -25, 0);
        const double distance_m = std::min(4000 * texel_m, 4e4);
        const auto mean = [&](double footprint_texels) {
            const double focal_px = 0.75 * distance_m / (footprint_texels * texel_m);
            const ivec2 size =
                dvec2(2, 0.7) * std::min(150 * texel_m, 0.1 * distance_m) / distance_m * focal_px * 2.0;
            const DrawnFrame shot =
                stage.shoot(seen_from(morning, target - body[1] * distance_m, {body[0], -body[2], body[1]}),
                            size, Lens{dvec2(focal_px), dvec2(size - 1) / 2.0});
            double sum = 0;
            for_each_texel({0, 0, size.x, size.y}, [&](int x, int y) { sum += shot.green(x, y); });
            return sum / size.x / size.y;
        };
        CAPTURE(kind, texel_m);
        if (distance_m < 4e4) CHECK(mean(1.0) == Approx(mean(2.0)).epsilon(0.03));
    }
}

}  // namespace

// The default site, a mare, is audited whole and at every view scale in audit_test.cpp.
TEST_CASE("Every picture agrees with the CPU") {
    FreshStage stage("ct18b1");
    expect("pass", check_pictures(stage, {26}));
}

TEST_CASE("Every picture of a real DEM agrees with the CPU") {
    if (reference_data().empty()) return;
    FreshStage stage("nac");
    expect("pass", check_pictures(stage, {14000}));
}

TEST_CASE("Each fault in a picture is caught") {
    const Scratch scratch;
    const Site site(
        make_site(small_site({"globe.mapped=false", "relief.clods_per_m2=0", "relief.grain_slope_deg=0"}),
                  scratch / "site"));
    const Bundle sound = audit_bundle(site);
    {
        Stage stage(site, sound);
        for (const Fault& fault : faults()) {
            for (const auto& check : fault.caught_by) expect("pass", {check(stage)});
        }
    }
    for (const Fault& fault : faults()) {
        INFO(fault.what);
        Stage stage(site, edited(sound, fault.file, fault.from, fault.to));
        for (const auto& check : fault.caught_by) expect("fail", {check(stage)});
    }
}

TEST_CASE("The same ground keeps its brightness from one level to the next") {
    require_even_brightness("mare");
}

TEST_CASE("A real DEM keeps its brightness from one level to the next") {
    if (!reference_data().empty()) require_even_brightness("nac");
}

TEST_CASE("Every view has ground, light and no NaN") {
    FreshStage stage(
        "mare",
        {"levels.quality=0.25",
         "views=[{title: 'My \"view\"', time: 2026-11-20T00:00, azimuth_deg: 10, elevation_deg: -20}]"});
    REQUIRE(stage.viewer.ids().size() == 20);
    for (const std::string& id : stage.viewer.ids()) {
        const DrawnFrame shot = stage.shoot(stage.viewer.scene(id), {160, 90});
        int ground = 0;
        double light = 0;
        for_each_texel({0, 0, 160, 90}, [&](int x, int y) {
            ground += shot.picture.is_ground(x, y) ? 1 : 0;
            light += shot.picture.radiance(x, y).r + shot.picture.radiance(x, y).b;
        });
        CAPTURE(id);
        CHECK(ground > 3000);
        CHECK(light > 10);
    }
    const DrawnFrame own = stage.shoot(stage.viewer.scene("T20"), {160, 90});
    CHECK(format_utc(own.scene.time) == "2026-11-20T00:00:00");
    CHECK(angle_between(-own.to_site[2], bearing(10, -20)) < 1e-4);
}

TEST_CASE("A01: the shader's constants are the configuration's") {
    const Scratch scratch;
    const Site site(
        make_site(small_site({"light.hapke_set=ct18b1", "rocks.albedo_ratio=1.2345678"}), scratch / "site"));
    const std::string glsl = read_text(site.file("params.glsl"));
    expect("pass", {check_constants(site.config(), glsl)});
    expect("fail", {check_constants(site.config(), edited(glsl, "1.2345678", "1.234568")),
                    check_constants(site.config(), edited(glsl, "SOIL_HS", "SOIL_H"))});
}

TEST_CASE("A shader that drops a uniform is refused, as 0.21.4 would") {
    const Scratch scratch;
    const Site site(make_site(small_site(), scratch / "site"));
    Stage stage(site, edited(audit_bundle(site), "host.glsl", ", opacity", ", 1.0"));
    CHECK(mentions(refusal([&] { stage.view("T01"); }), "opacity"));
}

}  // namespace moonsite::testing
