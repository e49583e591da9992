// The site's shader against the CPU.
#include <mutex>
#include <regex>
#include <set>

#include "moonsite/geo/sky.h"
#include "moonsite/photometry/lights.h"
#include "moonsite/render/sequence.h"
#include "support/stage.h"

namespace moonsite::testing {
namespace {

/// In T09, by the radiance that displays as half way between dark blue and white.
bool is_sunlit(const Shot& shot, int x, int y) {
    return shot.picture.radiance(x, y).r > 0.3;
}

bool on_shadow_edge(const Shot& shot, int x, int y) {
    bool edge = false;
    for_each_texel(Window{x, y, 1, 1}.grown(1),
                   [&](int i, int j) { edge = edge || is_sunlit(shot, i, j) != is_sunlit(shot, x, y); });
    return edge;
}

/// The lamp's light in a pixel, with the lamp that far above the eye.
double by_lamp(const Hapke& soil, const Shot& shot, const Truth& truth, double offset_m = 0.1016) {
    const dvec3 to_lamp = shot.eye + shot.to_site[1] * offset_m - truth.point;
    const double irradiance =
        lamplight(20000, 40, angle_between(to_lamp, shot.to_site[2]), glm::length(to_lamp));
    return 1000 * truth.albedo * irradiance *
           radiance_factor(soil, truth.normal, glm::normalize(to_lamp),
                           glm::normalize(shot.eye - truth.point));
}

/// Runs `checks` on each kind of site at each of OpenSpace's view scales.
void on_every_site(const std::function<void(Stage&)>& checks, const std::vector<std::string>& settings = {}) {
    const std::string kind = GENERATE("ct18b1", "mare", "nac");
    if (kind == "nac" && std::getenv("MOONSITE_TEST_DATA") == nullptr) return;
    Stage stage(kind, settings);
    for (const double scale : {1, 26, 14000}) {
        CAPTURE(kind, scale);
        stage.renderer.change_scale(scale);
        checks(stage);
    }
}

}  // namespace

TEST_CASE("Lit or shadowed agrees with the CPU ray caster at every distance") {
    const std::string kind = GENERATE("ct18b1", "mare", "nac");
    if (kind == "nac" && std::getenv("MOONSITE_TEST_DATA") == nullptr) return;
    Stage stage(kind);
    stage.renderer.change_view({1280, 720}, Lens::with_field({1280, 720}, 80));
    for (const auto& [elevation, least] : {std::pair{12.0, 0.995}, std::pair{1.5, 0.99}}) {
        CAPTURE(kind, elevation);
        SceneState scene = stage.viewer.scene("T09");
        const dvec3 low_sun = bearing(azimuth_deg(sky_from_site(stage.frame, scene.time).sun), elevation);
        scene.models[0].lights[0].direction = scene.models[0].to_view() * low_sun;
        Shot shot = stage.shoot(scene);
        shot.sun = low_sun;
        std::map<int, ivec2> bands;  // agreeing and all, by powers of four in distance
        std::mutex mutex;
        const auto agreement = [&](const dvec3& sun, int spacing) {
            return share_passing(shot.picture, spacing, [&](int x, int y) -> std::optional<bool> {
                const auto truth = !shot.picture.is_ground(x, y) || on_shadow_edge(shot, x, y)
                                       ? std::nullopt
                                       : stage.truth(shot, x, y);
                if (!truth) return std::nullopt;
                const bool agrees = stage.sees(*truth, sun) == is_sunlit(shot, x, y);
                const std::scoped_lock lock(mutex);
                bands[std::ilogb(glm::distance(truth->point, shot.eye)) / 2] += ivec2(agrees ? 1 : 0, 1);
                return agrees;
            });
        };
        const double share = agreement(shot.sun, 5);
        double worst_band = 1;
        for (const auto& [band, counts] : bands)
            worst_band = counts.y < 100 ? worst_band : std::min(worst_band, 1.0 * counts.x / counts.y);
        fmt::print("{} with the Sun at {:.1f}: {:.2f} % agree; worst band {:.2f} %\n", kind,
                   elevation_deg(shot.sun), 100 * share, 100 * worst_band);
        CHECK(share > least);
        CHECK(worst_band > 0.98);
        if (elevation > 10)
            CHECK(agreement(bearing(azimuth_deg(shot.sun), elevation_deg(shot.sun) / 2), 15) < least);
    }
}

TEST_CASE("C01, C02, C08: pixels lit by lamp, Sun and Earth have the CPU's brightness") {
    on_every_site(
        [](Stage& stage) {
            const Shot lamplit = stage.shoot("T06");
            const auto lamp_agrees = [&](double offset_m, int spacing) {
                return share_passing(lamplit.picture, spacing, [&](int x, int y) -> std::optional<bool> {
                    const auto truth =
                        lamplit.picture.is_ground(x, y) ? stage.truth(lamplit, x, y) : std::nullopt;
                    return truth ? std::optional(within(lamplit.green(x, y),
                                                        by_lamp(truth->material, lamplit, *truth, offset_m),
                                                        0.03))
                                 : std::nullopt;
                });
            };
            CHECK(lamp_agrees(0.1016, 4) >= 0.998);
            CHECK(lamp_agrees(0.1016 / 26, 12) < 0.9);

            for (const bool by_day : {true, false}) {
                CAPTURE(by_day);
                SceneState scene = stage.viewer.scene(by_day ? "T01" : "T17");
                if (!by_day) {
                    // From above the path, since a low Earth may leave the rover's own view in shadow.
                    const dmat3 body =
                        attitude(azimuth_deg(sky_from_site(stage.frame, scene.time).earth) + 180, -30, 0);
                    scene = seen_from(scene, {0, 0, 6}, {body[0], -body[2], body[1]});
                }
                const Shot shot = stage.shoot(scene);
                // Mode 6 shows how much of the first light is visible.
                for (ModelState& model : scene.models) {
                    model.specular = 0.6;
                    model.lights[0] = {model.lights[by_day ? 0 : 1].direction, 1};
                    model.lights[1] = {-model.lights[0].direction, 0};
                    model.lights[4].intensity = by_day ? model.lights[4].intensity : 0.25;
                }
                const Shot visible = stage.shoot(scene);
                const bool real = stage.site.config().light.true_distances;
                const double irradiance =
                    by_day
                        ? std::pow(10, 0.6) * (real ? square(astronomical_unit_m / glm::length(shot.sun)) : 1)
                        : std::pow(10, 4.32) *
                              earthshine(0.226, angle_between(shot.sun, -shot.earth),
                                         real ? glm::length(shot.earth) : earth_mean_distance_m);
                CHECK(share_passing(shot.picture, 4, [&](int x, int y) -> std::optional<bool> {
                          const auto truth =
                              visible.picture.radiance(x, y).r > 2.6 ? stage.truth(shot, x, y) : std::nullopt;
                          if (!truth) return std::nullopt;
                          const dvec3 light = glm::normalize(by_day ? shot.sun : shot.earth);
                          return shot.green(x, y) > 0 &&
                                 within(shot.green(x, y),
                                        irradiance * truth->albedo *
                                            radiance_factor(truth->material, truth->normal, light,
                                                            -shot.ray(x, y)),
                                        0.03);
                      }) >= 0.998);
            }
        },
        {"light.bounce=false"});
}

TEST_CASE("A16, C04, C05, C11: heights, lamp phase and skyline are where the CPU has them") {
    on_every_site([](Stage& stage) {
        const dvec2 spot(20, 3);
        const dvec3 above = stage.frame.cartesian(spot, stage.atlas.height_m(spot).value_or(0) + 2);
        const Shot down =
            stage.shoot(seen_from(stage.viewer.scene("T10"), above, {1, 0, 0, 0, -1, 0, 0, 0, -1}));
        CHECK(share_passing(down.picture, 8, [&](int x, int y) {
                  const dvec3 point = stage.frame.map_and_height(down.point(x, y));
                  return std::abs(point.z - stage.atlas.height_m(point).value_or(1e9)) <
                         stage.atlas.levels[0].step_m();
              }) > 0.995);

        // A band's colour changes exactly where the phase angle doubles, and the ground ends where the CPU's
        // does.
        const Shot bands = stage.shoot("T05");
        const auto band_at = [&](int x, int y) {
            const std::optional<Truth> truth = stage.truth(bands, x, y);
            if (!truth) return -1;
            const double phase = degrees(angle_between(bands.eye - truth->point,
                                                       bands.eye + bands.to_site[1] * 0.1016 - truth->point));
            return std::clamp(std::ilogb(phase) + 3, 0, 6);
        };
        const double reach_m = stage.atlas.levels.back().bounds().max.x;
        const auto colour_at = [&](int x, int y) {
            return bands.picture.is_ground(x, y) && glm::length(bands.point(x, y)) < 1.42 * reach_m
                       ? bands.picture.radiance(x, y)
                       : dvec3(0);
        };
        int edges = 0;
        int misplaced = 0;
        for (int x = 20; x < 640; x += 40) {
            for (int y = 1; y + 2 < 360; ++y) {
                if (colour_at(x, y) == colour_at(x, y + 1)) continue;
                const std::set<int> near{band_at(x, y - 1), band_at(x, y), band_at(x, y + 1),
                                         band_at(x, y + 2)};
                ++edges;
                misplaced += near.size() > 1 || band_at(x, y) < 0 ? 0 : 1;
            }
        }
        CHECK(edges > 30);
        CHECK(misplaced == 0);

        SceneState lamp = stage.viewer.scene("T06");
        const Shot with = stage.shoot(lamp);
        lamp.models[0].specular = 0;
        const Shot without = stage.shoot(lamp);
        CHECK(share_passing(with.picture, 8, [&](int x, int y) -> std::optional<bool> {
                  const auto truth = with.green(x, y) > 0 ? stage.truth(with, x, y) : std::nullopt;
                  if (!truth) return std::nullopt;
                  Hapke plain = truth->material;
                  plain.bs0 = plain.bc0 = 0;
                  return within(with.green(x, y) / without.green(x, y),
                                by_lamp(truth->material, with, *truth) / by_lamp(plain, with, *truth), 0.02);
              }) > 0.998);
    });
}

TEST_CASE("C03, C06: shadows hold only bounced light, and the glow falls off as it should") {
    on_every_site([](Stage& stage) {
        const Shot shot = stage.shoot("T01");
        const Shot visible = stage.shoot("T09");
        const LightConfig& light = stage.site.config().light;
        const double albedo = diffuse_albedo(hapke_set(light.hapke_set));
        CHECK(share_passing(
                  shot.picture, 3,
                  [&](int x, int y) -> std::optional<bool> {
                      const auto truth =
                          shot.picture.is_ground(x, y) && visible.picture.radiance(x, y).r < 0.02335
                              ? stage.truth(shot, x, y)
                              : std::nullopt;
                      if (!truth) return std::nullopt;
                      if (!light.bounce) return shot.green(x, y) == 0;
                      const dvec3 at = stage.frame.map_and_height(truth->point);
                      double wall = 0;
                      for (std::size_t i = truth->level / 2 * 2 + 2; i < stage.atlas.levels.size(); i += 2) {
                          const double above_m =
                              stage.atlas.height_m(stage.atlas.levels[i], at).value_or(-1e9) - at.z -
                              0.01 * stage.atlas.levels[truth->level].texel_m;
                          wall = std::max(wall, above_m / stage.atlas.levels[i].texel_m);
                      }
                      const double view_factor =
                          std::lerp((1 - truth->normal.z) / 2, 1, square(std::sin(std::atan(wall))));
                      const double on_ground =
                          glm::normalize(shot.sun).z * square(astronomical_unit_m / glm::length(shot.sun));
                      return within(
                          shot.green(x, y),
                          std::pow(10, 0.6) * truth->albedo * on_ground * square(albedo) * view_factor, 0.01);
                  },
                  50) > 0.97);

        const Shot glow = stage.shoot("T08");
        std::array<dvec3, 2> rings{};  // drawn, predicted, and count
        for_each_texel({260, 120, 120, 120}, [&](int x, int y) {
            const double phase = degrees(angle_between(glow.sun, -glow.ray(x, y)));
            if (!glow.picture.is_ground(x, y) || (phase > 0.5 && (phase < 4 || phase > 6))) return;
            rings.at(phase < 1 ? 0 : 1) += dvec3(
                glow.green(x, y),
                radiance_factor(stage.soil(0), glow.normal(x, y), glm::normalize(glow.sun), -glow.ray(x, y)),
                1);
        });
        const dvec3 fall = 1.0 - rings[1] / rings[1].z / (rings[0] / rings[0].z);
        if (light.hapke_set == "ct18b1") CHECK(fall.x == Approx(0.325).margin(0.125));
        CHECK(fall.x == Approx(fall.y).margin(0.1));
    });
}

TEST_CASE("The same ground keeps its brightness from one level to the next") {
    const std::string kind = GENERATE("mare", "nac");
    if (kind == "nac" && std::getenv("MOONSITE_TEST_DATA") == nullptr) return;
    Stage stage(kind);
    const SceneState morning = stage.viewer.scene("T01");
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
            stage.renderer.change_view(size, {dvec2(focal_px), dvec2(size - 1) / 2.0});
            const Shot shot =
                stage.shoot(seen_from(morning, target - body[1] * distance_m, {body[0], -body[2], body[1]}));
            double sum = 0;
            for_each_texel({0, 0, size.x, size.y}, [&](int x, int y) { sum += shot.green(x, y); });
            return sum / size.x / size.y;
        };
        CAPTURE(kind, texel_m);
        if (distance_m < 4e4) CHECK(mean(1.5) == Approx(mean(2.6)).epsilon(0.03));
    }
}

TEST_CASE("Every view has ground, light and no NaN") {
    Stage stage(
        "mare",
        {"levels.quality=0.25",
         "views=[{title: 'My \"view\"', time: 2026-11-20T00:00, azimuth_deg: 10, elevation_deg: -20}]"});
    stage.renderer.change_view({160, 90}, Lens::with_field({160, 90}, 80));
    REQUIRE(stage.viewer.ids().size() == 20);
    for (const std::string& id : stage.viewer.ids()) {
        const Shot shot = stage.shoot(id);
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
    const Shot own = stage.shoot("T20");
    CHECK(format_utc(own.scene.time) == "2026-11-20T00:00:00");
    CHECK(angle_between(-own.to_site[2], bearing(10, -20)) < 1e-4);
}

TEST_CASE("A01: the shader's constants are the configuration's") {
    const Scratch scratch;
    const std::string glsl = read_text(
        make_site(small_site({"light.hapke_set=ct18b1", "rocks.albedo_ratio=1.2345678"}), scratch / "site") /
        "params.glsl");
    const Hapke soil = hapke_set("ct18b1");
    const std::map<std::string, double> expected{{"SOIL_W", soil.w},
                                                 {"SOIL_B", soil.b},
                                                 {"SOIL_C", soil.c},
                                                 {"SOIL_BS0", soil.bs0},
                                                 {"SOIL_HS", soil.hs},
                                                 {"SOIL_BC0", soil.bc0},
                                                 {"SOIL_HC", soil.hc},
                                                 {"SOIL_TAN_THETA", std::tan(radians(8.1))},
                                                 {"ROCK_ALBEDO_RATIO", 1.2345678},
                                                 {"SUN_RADIUS", radians(959.63 / 3600)},
                                                 {"FULL_EARTH", 0.226 * square(6371 / 384400.0)}};
    for (const auto& [name, value] : expected) {
        std::smatch found;
        REQUIRE(std::regex_search(glsl, found, std::regex(" " + name + " = (.*);")));
        CHECK(std::stod(found[1]) == Approx(value).epsilon(1e-7));
    }
}

TEST_CASE("A shader that drops a uniform is refused, as 0.21.4 would") {
    Stage stage("mare", {"levels.quality=0.25"});
    const std::string host = "user/data/assets/moonsite/test/host.glsl";
    stage.scratch.write(
        host, std::regex_replace(read_text(stage.scratch / host), std::regex(", opacity"), ", 1.0"));
    CHECK(mentions(refusal([&] { stage.shoot("T01"); }), "opacity"));
}

}  // namespace moonsite::testing
