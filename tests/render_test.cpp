#include <atomic>

#include "moonsite/core/parallel.h"
#include "moonsite/geo/sky.h"
#include "moonsite/openspace/install.h"
#include "moonsite/photometry/hapke.h"
#include "moonsite/photometry/lights.h"
#include "moonsite/render/viewer.h"
#include "support/support.h"

namespace moonsite::testing {
namespace {

/// A site, installed, and the CPU's account of what a camera there sees.
struct Stage {
    explicit Stage(const ConfigSources& sources) : site(make_site(sources, scratch / "site")) {}

    Scratch scratch;
    Site site;
    Atlas atlas = site.atlas();
    HeightField ground = atlas.height_field();
    SiteFrame frame = site.frame();
    BundleNames names{"test"};
    std::string notes = install(make_bundle(site, names, false), scratch / "user");
    Viewer viewer{scratch / "user", names};
};

struct Camera {
    explicit Camera(const SceneState& scene)
        : to_site(glm::transpose(scene.models.at(0).to_view())), eye(to_site * -scene.models.at(0).origin) {}

    dmat3 to_site;
    dvec3 eye;
};

/// The share of a lattice of pixels, among those that `judge` does not leave out, that it passes.
double share_passing(const Picture& picture, int spacing,
                     const std::function<std::optional<bool>(int, int)>& judge) {
    std::atomic<int> judged = 0;
    std::atomic<int> passed = 0;
    parallel_for(picture.size.y / spacing, [&](std::size_t row) {
        for (int x = spacing / 2; x < picture.size.x; x += spacing) {
            const std::optional<bool> verdict = judge(x, static_cast<int>(row) * spacing + spacing / 2);
            judged += verdict ? 1 : 0;
            passed += verdict.value_or(false) ? 1 : 0;
        }
    });
    REQUIRE(judged > 500);
    return static_cast<double>(passed) / judged;
}

/// When the morning Sun was at that elevation.
Instant sun_at(const Stage& stage, Instant morning, double elevation) {
    for (int i = 0; i < 5; ++i)
        morning += (elevation - elevation_deg(sky_from_site(stage.frame, morning).sun)) * 7090;
    return morning;
}

}  // namespace

TEST_CASE("Depth and shadows agree with the CPU ray caster") {
    const std::string preset = GENERATE("mare", "ct18b1");
    Stage stage({.preset = preset, .seed = "31"});
    Renderer renderer({});
    const Instant morning = stage.viewer.scene("T09").time;
    for (const auto& [elevation, least] : {std::pair{12.0, 0.995}, std::pair{1.5, 0.99}}) {
        const SceneState scene = stage.viewer.scene("T09", sun_at(stage, morning, elevation));
        const Picture picture = renderer.draw(scene);
        const Camera camera(scene);
        const auto hit = [&](int x, int y) {
            return cast_ray(stage.frame, stage.ground, camera.eye, camera.to_site * picture.ray(x, y));
        };
        CAPTURE(preset, elevation);
        CHECK(share_passing(picture, 9, [&](int x, int y) {
                  const std::optional<double> distance = hit(x, y);
                  if (!distance || !picture.is_ground(x, y))
                      return distance.has_value() == picture.is_ground(x, y) || preset == "ct18b1";
                  return std::abs(glm::length(picture.position(x, y)) / *distance - 1) < 0.01;
              }) > 0.99);

        const auto is_lit = [&](int x, int y) { return picture.radiance(x, y).r > 0.25; };
        const auto shadows_agree = [&](const dvec3& sun) {
            return share_passing(picture, 6, [&](int x, int y) -> std::optional<bool> {
                bool on_edge = false;
                for_each_texel(Window{x, y, 1, 1}.grown(1),
                               [&](int i, int j) { on_edge = on_edge || is_lit(i, j) != is_lit(x, y); });
                const std::optional<double> distance =
                    on_edge || !picture.is_ground(x, y) ? std::nullopt : hit(x, y);
                if (!distance) return std::nullopt;
                const dvec3 point =
                    camera.eye + camera.to_site * picture.ray(x, y) * *distance + dvec3(0, 0, 1e-4);
                return is_lit(x, y) != cast_ray(stage.frame, stage.ground, point, sun).has_value();
            });
        };
        const dvec3 sun = sky_from_site(stage.frame, scene.time).sun;
        CHECK(shadows_agree(glm::normalize(sun)) > least);
        if (elevation > 10) CHECK(shadows_agree(bearing(azimuth_deg(sun), 8)) < least);
    }
}

TEST_CASE("Sunlit and lamplit pixels have the brightness that the C++ model gives, at any view scale") {
    Stage stage({.preset = "ct18b1", .seed = "32"});
    const auto [scale, release] = GENERATE(
        table<double, Release>({{1, Release::v0_22_0}, {26, Release::v0_22_0}, {14000, Release::v0_21_4}}));
    Renderer renderer({.size = {640, 360}, .release = release, .view_scale = scale});
    const Hapke soil = hapke_set("ct18b1");

    const Picture lamplit = renderer.draw(stage.viewer.scene("T06"));
    const auto lamp_agrees = [&](double offset_m) {
        return share_passing(lamplit, 3, [&](int x, int y) -> std::optional<bool> {
            if (!lamplit.is_ground(x, y) || glm::length(lamplit.position(x, y)) > 3000) return std::nullopt;
            const dvec3 to_lamp = dvec3(0, offset_m, 0) - lamplit.position(x, y);
            const double irradiance =
                lamplight(20000, 40, angle_between(-to_lamp, {0, 0, -1}), glm::length(to_lamp));
            const double expected =
                1000 * irradiance *
                radiance_factor(soil, lamplit.normal(x, y), glm::normalize(to_lamp), -lamplit.ray(x, y));
            return std::abs(lamplit.radiance(x, y).g - expected) <= 0.03 * expected;
        });
    };
    CHECK(lamp_agrees(0.1016) > 0.998);
    CHECK(lamp_agrees(0.1016 / 26) < 0.5);

    const Picture visibility = renderer.draw(stage.viewer.scene("T09"));
    const SceneState morning = stage.viewer.scene("T01");
    const Picture sunlit = renderer.draw(morning);
    const dvec3 sun =
        morning.models.at(0).to_view() * glm::normalize(sky_from_site(stage.frame, morning.time).sun);
    CHECK(share_passing(sunlit, 3, [&](int x, int y) -> std::optional<bool> {
              if (!sunlit.is_ground(x, y) || visibility.radiance(x, y).r < 2.5) return std::nullopt;
              const double expected =
                  std::pow(10, 0.6) * radiance_factor(soil, sunlit.normal(x, y), sun, -sunlit.ray(x, y));
              return expected > 0 && std::abs(sunlit.radiance(x, y).g - expected) <= 0.03 * expected;
          }) > 0.998);
}

TEST_CASE("Every view has ground, light and no NaN") {
    Stage stage(small_site());
    Renderer renderer({.size = {160, 90}});
    REQUIRE(stage.viewer.ids().size() == 19);
    for (const std::string& id : stage.viewer.ids()) {
        const Picture picture = renderer.draw(stage.viewer.scene(id));
        int ground = 0;
        double light = 0;
        for_each_texel({0, 0, 160, 90}, [&](int x, int y) {
            ground += picture.is_ground(x, y) ? 1 : 0;
            light += picture.radiance(x, y).r + picture.radiance(x, y).b;
        });
        CAPTURE(id);
        CHECK(ground > 3000);
        CHECK(light > 10);
    }
}

}  // namespace moonsite::testing
