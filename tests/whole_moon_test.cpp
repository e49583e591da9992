// The soil's photometry as a telescope sees it, and a spacecraft.
#include "moonsite/geo/sky.h"
#include "moonsite/photometry/lights.h"
#include "moonsite/render/sequence.h"
#include "support/rasters.h"
#include "support/stage.h"

namespace moonsite::testing {
namespace {

/// The radiance factor summed over the disk of a distant sphere.
double disk_brightness(const Hapke& soil, double phase_deg) {
    double sum = 0;
    for_each_texel({-90, 0, 180, 45}, [&](int i, int j) {
        const dvec3 normal = direction_of({2 * j + 1.0, i + 0.5});
        sum += radiance_factor(soil, normal, direction_of({0, phase_deg}), {1, 0, 0}) * normal.x *
               std::hypot(normal.x, normal.y);
    });
    return sum;
}

double solve(double low, double high, const std::function<double(double)>& f) {
    for (int i = 0; i < 24; ++i) ((f((low + high) / 2) > 0) == (f(low) > 0) ? low : high) = (low + high) / 2;
    return low;
}

/// From far off in a Moon-fixed direction, with the disk 160 pixels in radius.
Shot telescope(Stage& stage, const SceneState& scene, const dvec3& direction) {
    constexpr double radii = 200;
    const dvec3 back = glm::normalize(direction) * stage.frame.axes();
    const dvec3 right = glm::normalize(glm::cross(dvec3(0, 0, 1) * stage.frame.axes(), back));
    stage.renderer.change_view({360, 360}, {dvec2(160 * radii), dvec2(179.5)});
    return stage.shoot(seen_from(scene, back * radii * moon_radius_m - dvec3(0, 0, moon_radius_m),
                                 {right, glm::cross(right, back), -back}));
}

double mean_between(const Shot& shot, double inner, double outer) {
    dvec2 sum(0);
    for_each_texel({0, 0, 360, 360}, [&](int x, int y) {
        const double radius = std::hypot(x - 179.5, y - 179.5) / 160;
        if (radius >= inner && radius < outer) sum += dvec2(shot.green(x, y), 1);
    });
    return sum.x / sum.y;
}

}  // namespace

TEST_CASE("A02, A04 to A08, C09: CT18.B1's constants follow from their sources") {
    const Hapke soil = hapke_set("ct18b1");
    const auto peak_at = [&](double hc, double phase_deg) {
        Hapke with = soil;
        with.hc = hc;
        Hapke without = soil;
        without.bc0 = 0;
        const auto at = [&](const Hapke& h) {
            return radiance_factor(h, {0, 0, 1}, {0, 0, 1}, bearing(0, 90 - phase_deg));
        };
        return at(with) / at(without) - 1;
    };
    CHECK(solve(0.01, 0.2, [&](double hc) { return peak_at(hc, 2) - 0.04; }) ==
          Approx(soil.hc).epsilon(0.005));
    CHECK(peak_at(soil.hc, 0) == Approx(0.08));
    CHECK(solve(0.1, 20, [&](double phase) { return peak_at(soil.hc, phase) - 0.04; }) ==
          Approx(2.5).margin(1.5));
    const auto surge = [&](double hs) {
        Hapke trial = soil;
        trial.hs = hs;
        return disk_brightness(trial, 0) / disk_brightness(trial, 4);
    };
    CHECK(solve(0.03, 0.2, [&](double hs) { return surge(hs) - 1.42; }) == Approx(soil.hs).epsilon(0.005));
    CHECK(surge(soil.hs) == Approx(1.421).margin(0.002));
    CHECK(normal_albedo(soil) == Approx(0.095).margin(0.025));
    CHECK(soil.bs0 == Approx(0.51 / (soil.w * (1 + soil.b + soil.c))).epsilon(1e-6));
    CHECK(earthshine(0.226, 0, earth_mean_distance_m) == Approx(6.2e-5).epsilon(0.01));

    // Chandrasekhar's integral equation, iterated.
    constexpr int n = 400;
    std::vector<double> exact(n, 1);
    for (int pass = 0; pass < 12; ++pass) {
        for (int i = 0; i < n; ++i) {
            double integral = 0;
            for (int j = 0; j < n; ++j) integral += exact[j] * (i + 0.5) / (i + j + 1) / n;
            exact[i] = 1 / (1 - soil.w / 2 * integral);
        }
    }
    for (int i = 8; i < n; i += 17)
        CHECK(h_function(soil.w, (i + 0.5) / n) == Approx(exact[i]).epsilon(1e-4));
}

TEST_CASE("The whole disk's phase curve follows ROLO's") {
    const fs::path data = reference_data();
    if (data.empty()) return;
    const std::vector<Row> rolo = read_table(data / "photometry/rolo_phase_curve_554nm.csv");
    const Row at_10 = *std::ranges::find_if(rolo, [](const Row& row) { return row["phase_deg"] == 10; });
    const auto worst = [&](const Hapke& soil) {
        double error = 0;
        for (const Row& row : rolo) {
            if (row["phase_deg"] < 2 || row["phase_deg"] > 90) continue;
            const double ours = disk_brightness(soil, row["phase_deg"]) / disk_brightness(soil, 10);
            error = std::max(error, std::abs(ours * at_10["disk_equivalent_reflectance"] /
                                                 row["disk_equivalent_reflectance"] -
                                             1));
        }
        return error;
    };
    Hapke soil = hapke_set("lroc_mare");
    fmt::print("ROLO: mare {:.1f} %, ct18b1 {:.1f} %\n", 100 * worst(soil), 100 * worst(hapke_set("ct18b1")));
    CHECK(worst(soil) < 0.08);
    CHECK(worst(hapke_set("ct18b1")) < 0.15);
    soil.bs0 = 0;
    CHECK(worst(soil) > 0.15);
}

TEST_CASE("C07: the drawn globe has the CPU's brightness, no limb darkening, and the Earth's shadow") {
    const std::string kind = GENERATE("ct18b1", "mare", "nac");
    if (kind == "nac" && std::getenv("MOONSITE_TEST_DATA") == nullptr) return;
    Stage stage(kind, {"globe.mapped=false", "levels.quality=0.25"});
    const LightConfig& light = stage.site.config().light;
    for (const double scale : {1, 26, 14000}) {
        CAPTURE(kind, scale);
        stage.renderer.change_scale(scale);
        const dvec3 sun = sky_from_centre(stage.viewer.scene("T12").time).sun;
        const dvec3 off_sun = glm::normalize(sun) + dvec3(0, 0, radians(0.5));
        const Shot full = telescope(stage, stage.viewer.scene("T12"), off_sun);
        const Shot lambert = telescope(stage, stage.viewer.scene("T13"), off_sun);
        CHECK(mean_between(full, 0.8, 0.9) / mean_between(full, 0, 0.1) == Approx(1).margin(0.05));
        CHECK(mean_between(lambert, 0.8, 0.9) / mean_between(lambert, 0, 0.1) == Approx(0.53).margin(0.05));
        const double irradiance =
            std::pow(10, 0.6) * (light.true_distances ? square(astronomical_unit_m / glm::length(sun)) : 1);
        CHECK(share_passing(full.picture, 4, [&](int x, int y) -> std::optional<bool> {
                  if (std::hypot(x - 179.5, y - 179.5) > 156) return std::nullopt;
                  return within(full.green(x, y),
                                irradiance * radiance_factor(hapke_set(light.hapke_set), full.normal(x, y),
                                                             glm::normalize(full.sun), -full.ray(x, y)),
                                0.03);
              }) >= 0.998);
    }

    // The total eclipse of 2026 March 3: greatest at 11:33, and partial from 09:50 to 11:04.
    const auto brightness = [&](const char* utc) {
        return mean_between(telescope(stage, stage.viewer.scene("T12", parse_utc(utc)), {1, 0, 0}), 0, 0.95);
    };
    const double before = brightness("2026-03-03T08:00");
    if (!light.eclipses) {
        CHECK(brightness("2026-03-03T11:33") > before);
        return;
    }
    CHECK(brightness("2026-03-03T11:33") == 0);
    CHECK(brightness("2026-03-03T10:20") / before == Approx(0.25).margin(0.2));
}

TEST_CASE("Seen from above, the NAC DEM looks like its photograph") {
    const fs::path data = reference_data();
    if (data.empty()) return;
    const Scratch scratch;
    const fs::path dem = data / "dem/nac_stereo_asp_1m.tif";
    Stage stage("mare", {"dems=[{file: '" + dem.string() + "', detail_below_m: 0}]", "relief.rms_at_1m_m=0",
                         "craters.equilibrium=0", "rocks.cover=0"});
    constexpr double height_m = 5000;
    const ivec2 size(540, 500);
    stage.renderer.change_view(size, {dvec2(height_m), dvec2(size - 1) / 2.0});
    SceneState scene = seen_from(stage.viewer.scene("T01", parse_utc("2010-09-24T03:58:30")),
                                 {0, 0, height_m}, {1, 0, 0, 0, -1, 0, 0, 0, -1});
    const auto photograph = open_raster(data / "photometry/nac_image_M139939938LE.tif");

    const auto smoothed = [](const Raster<double>& image) {
        Raster<double> result(image.window().grown(-11), 0);
        for_each_texel(result.window(), [&](int x, int y) {
            for_each_texel({-9, -9, 19, 19}, [&](int i, int j) {
                result.at(x, y) += std::exp(-(i * i + j * j) / 18.0) * image.at(x + i, y + j);
            });
        });
        return result;
    };
    const Raster<double> real = smoothed(pixels_of(*photograph));
    const auto correlation = [&] {
        const Shot shot = stage.shoot(scene);
        const Place place = stage.frame.place();
        const auto drawn = draw_raster(
            fmt::format("+proj=ortho +lat_0={} +lon_0={}", place.latitude_deg, place.longitude_deg), place,
            size, {1, -1}, [&](const dvec3& direction) {
                const dvec2 pixel =
                    stage.frame.map_position(direction) * dvec2(1, -1) + dvec2(size - 1) / 2.0;
                return shot.green(round_int(pixel.x), round_int(pixel.y));
            });
        const Raster<double> ours = smoothed(warped_like(*drawn, *photograph));
        dmat3 sums(0);
        for_each_texel(real.window(), [&](int x, int y) {
            sums += glm::outerProduct(dvec3(real.at(x, y), ours.at(x, y), 1),
                                      dvec3(real.at(x, y), ours.at(x, y), 1));
        });
        const auto covariance = [&](int a, int b) {
            return sums[a][b] - sums[a][2] * sums[b][2] / sums[2][2];
        };
        return covariance(0, 1) / std::sqrt(covariance(0, 0) * covariance(1, 1));
    };
    const double forward = correlation();
    scene.models[0].lights[0].direction *= dvec3(-1, -1, 1);
    const double reversed = correlation();
    fmt::print("NAC photograph: correlation {:.3f}, and {:.3f} with the Sun reversed\n", forward, reversed);
    CHECK(forward >= 0.90);
    CHECK(reversed < 0);
}

}  // namespace moonsite::testing
