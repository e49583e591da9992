// Craters' histories, the user's own features, and the presets' calibration.
#include "moonsite/verify/statistics/landscape.h"

#include "moonsite/gpu/globe_map.h"
#include "moonsite/terrain/features/laws.h"
#include "moonsite/terrain/survey.h"
#include "moonsite/verify/statistics/history.h"
#include "moonsite/verify/statistics/site_report.h"
#include "moonsite/verify/statistics/statistics.h"
#include "support/support.h"

namespace moonsite::testing {
namespace {

double ground_at(const Terrain& terrain, dvec2 position, double texel_m) {
    const Grid grid{texel_m};
    const Raster<double> h =
        terrain.sample(grid, grid.covering(Bounds::around(position, texel_m)), {.ground = true}).ground;
    return bilinear(grid.index(position), [&](int x, int y) { return h.at(x, y); });
}

Terrain with_list(const Scratch& scratch, const std::string& kind, std::string_view csv,
                  std::vector<std::string> settings = {}) {
    settings.push_back(fmt::format("features.{}={}", kind, scratch.write(kind + ".csv", csv).string()));
    return Terrain(load_config({.settings = settings}));
}

const std::vector<std::string> flat{"relief.rms_at_1m_m=0", "craters.equilibrium=0", "craters.irregularity=0",
                                    "craters.ruggedness=0"};

std::string failed_ids(const std::vector<Check>& checks) {
    std::string ids;
    for (const Check& check : checks) ids += check.failed() ? check.id : "";
    return ids;
}

}  // namespace

TEST_CASE("After 3 Gyr, a 1 km crater keeps 52 % of its depth and a 300 m one 6.5 %") {
    const CraterProfiles profiles(load_config({}).craters);
    const auto kept = [&](double diameter_m) {
        return profiles.worn(5.5 * 3000 / square(diameter_m)).depth();
    };
    fmt::print("Depth kept: {:.1f} % and {:.1f} %\n", 100 * kept(1000), 100 * kept(300));
    CHECK(kept(1000) == Approx(0.52).margin(0.02));
    CHECK(kept(300) == Approx(0.065).margin(0.015));
}

TEST_CASE("The named laws give their published counts") {
    const auto law = [](const std::string& name) {
        return load_config({.settings = {"craters.law=" + name, "craters.surface_age_gyr=0"}}).craters;
    };
    CHECK(craters_wider_than(law("trask"), 10) == Approx(0.000794).epsilon(1e-3));
    CHECK(craters_wider_than(law("viper"), 10) * 1e6 == Approx(350.7).epsilon(1e-3));
    CHECK(craters_wider_than(law("viper"), 200) * 1e6 == Approx(0.4973).epsilon(1e-3));
    CHECK(rocks_wider_than(load_config({.preset = "south_pole"}).rocks, 0.5) ==
          Approx(0.001676).epsilon(1e-3));
}

TEST_CASE("A complex crater has a flat floor and a peak") {
    const FreshProfile profile{0.2, 1.5, 0, true};
    CHECK(profile.height(0.3) == profile.height(0.45));
    CHECK(profile.height(0) - profile.height(0.3) == Approx(0.33));
    CHECK(profile.height(1) - profile.height(0.3) == Approx(1));
}

TEST_CASE("A young crater erases the older one that it lands on") {
    const Scratch scratch;
    const double texel_m = GENERATE(0.125, 1.0);
    const auto trace_of_older = [&](const std::string& erase) {
        std::vector<std::string> settings = flat;
        settings.push_back("craters.erase=" + erase);
        const auto lopsidedness = [&](const Terrain& terrain) {
            return ground_at(terrain, {-8, 0}, texel_m) - ground_at(terrain, {8, 0}, texel_m);
        };
        return lopsidedness(
            with_list(scratch, "craters", "x_m,y_m,diameter_m,wear\n0,0,40,0.0005\n8,0,14,0.02\n", settings));
    };
    CHECK(trace_of_older("false") > 0.6);
    CHECK(trace_of_older("true") < 0.3 * trace_of_older("false"));
}

TEST_CASE("The user's craters and rocks are where and as large as they say") {
    const Scratch scratch;
    const Terrain metres = with_list(scratch, "craters", "x_m,y_m,diameter_m,depth_m\n30,-20,12,2\n", flat);
    CHECK(ground_at(metres, {36, -20}, 0.0625) - ground_at(metres, {30, -20}, 0.0625) ==
          Approx(2).epsilon(0.03));
    CHECK(ground_at(metres, {33, -20}, 0.0625) == Approx(ground_at(metres, {30, -17}, 0.0625)).margin(1e-3));

    const Place place = place_of(metres.frame().direction({30, -20}));
    std::string sheet = fmt::format(
        "\xEF\xBB\xBFMy "
        "craters\r\n\r\nLatitude_deg;Longitude_deg;Diameter_m;Depth_m\r\n{:.10f};{:.10f};12;2,0\r\n;;;\r\n",
        place.latitude_deg, place.longitude_deg);
    std::ranges::replace(sheet, '.', ',');
    CHECK(ground_at(with_list(scratch, "craters", sheet, flat), {32, -21}, 0.0625) ==
          Approx(ground_at(metres, {32, -21}, 0.0625)).margin(1e-4));

    const Terrain rocky = with_list(scratch, "rocks", "x_m,y_m,diameter_m,height_m\n5.03125,7.03125,2,1.25\n",
                                    {"rocks.shape=angular"});
    CHECK(rocky.sample({0.0625}, {80, 112, 1, 1}, {.rock_height = true, .grain = false})
              .rock_height.at(80, 112) == Approx(1.25).epsilon(1e-4));

    const auto refused = [&](std::string_view csv) {
        return refusal([&] { with_list(scratch, "rocks", csv); });
    };
    CHECK(mentions(refused("x_m,y_m,diameter_m\n1,2,3\n1,2,-3\n"), "rocks.csv:3: diameter_m"));
    CHECK(mentions(refused("latitude_deg,longitude_deg,diameter_m\n23.47,0.67,3\n"), "km from the site"));
    CHECK(mentions(refused("x_m,y_m,latitude_deg,longitude_deg,diameter_m\n500,0,0.67409,23.47298,3\n"),
                   "keep one pair"));
}

TEST_CASE("A list replaces the random features of its sizes in its area, and a pad is clear") {
    const Scratch scratch;
    const std::string csv = "x_m,y_m,diameter_m\n-50,-50,2\n50,50,8\n";
    const auto random_craters = [](const Terrain& terrain, const Bounds& area, double low_m, double high_m) {
        int count = 0;
        terrain.craters().for_each(
            area, low_m, [&](const Crater& c) { count += !is_own(c.id) && c.diameter_m < high_m ? 1 : 0; });
        return count;
    };
    const Terrain replaced = with_list(scratch, "craters", csv, {"features.replace=true"});
    const Bounds mapped = Bounds::around({0, 0}, 50);
    CHECK(random_craters(with_list(scratch, "craters", csv), mapped, 2, 8) > 100);
    CHECK(random_craters(replaced, mapped, 2, 8) == 0);
    CHECK(random_craters(replaced, mapped, 1, 2) > 100);
    CHECK(random_craters(replaced, Bounds::around({120, 0}, 50), 2, 8) > 100);

    const Terrain padded(load_config({.settings = {"features.pads_m=[20, 0]"}}));
    const Grid grid{0.05};
    const Sample sample =
        padded.sample(grid, grid.covering(Bounds::around({20, 0}, 12)), {.rock_height = true});
    std::array<int, 2> rocky{};
    for_each_texel(sample.rock_height.window(), [&](int x, int y) {
        rocky.at(glm::distance(grid.centre(x, y), {20, 0}) < 10 ? 0 : 1) +=
            sample.rock_height.at(x, y) > 0 ? 1 : 0;
    });
    CHECK(rocky[0] == 0);
    CHECK(rocky[1] > 100);
    CHECK(random_craters(padded, Bounds::around({20, 0}, 7), 0, 40) == 0);
}

TEST_CASE("A site keeps the user's features, passes its checks with them, and remakes itself") {
    const Scratch scratch;
    scratch.write("mine.csv", "x_m,y_m,diameter_m\n10,5,6\n-30,-30,1\n");
    scratch.write("c.yaml",
                  "features: {craters: mine.csv, rocks: mine.csv, replace: true, pads_m: [0, 0]}\n");
    REQUIRE(
        run(scratch, fmt::format("gen-terrain --config c.yaml {} --out a && rm mine.csv", small_site_options))
            .status == 0);
    CHECK(failed_ids(check_site(Site(scratch / "a")).checks).empty());
    REQUIRE(run(scratch, "gen-terrain --config a/site.yaml --out b").status == 0);
    CHECK(contents_of(scratch / "a") == contents_of(scratch / "b"));
    CHECK(mentions(read_text(scratch / "b/rocks.csv"), "10.0000,5.0000,6.0000,3.0000,"));
}

TEST_CASE("A user who asks for a slope gets it") {
    const double wanted_deg = GENERATE(1.2, 7.0);
    Config config =
        load_config({.settings = {fmt::format("slope.median_deg={}", wanted_deg), "slope.baseline_m=64"}});
    fit_slope(config);
    const Terrain terrain(config);
    std::vector<double> slopes;
    const Grid grid{16};
    for (const Window& window : survey_windows(grid, 64, 150, 450e3)) {
        const Sample sample = terrain.sample(grid, window, surface_channels);
        for_each_texel(window.grown(-4), [&](int x, int y) {
            slopes.push_back(
                std::abs(sample.height(x + 4 * (y & 1), y + 4 * (~y & 1)) - sample.height(x, y)) / 64);
        });
    }
    CHECK(degrees(std::atan(median(slopes))) == Approx(wanted_deg).epsilon(0.08));
}

TEST_CASE("Each preset has the Moon's statistics, and each fault in the generator is caught") {
    const auto failed = [](const std::string& preset, const std::vector<std::string>& fault) {
        const Config nominal = load_config({.preset = preset, .seed = "8"});
        const Terrain generator(load_config({.preset = preset, .settings = fault, .seed = "8"}));
        const Scratch scratch;
        const std::string csv =
            std::string(catalogue_header(FeatureKind::craters)) +
            catalogue_rows(generator, FeatureKind::craters, Bounds::around({0, 0}, 300), 1);
        const auto craters = read_catalogue(scratch.write("craters.csv", csv), FeatureKind::craters);
        return failed_ids(check_landscape(nominal, generator)) +
               failed_ids(check_history(nominal, generator, craters));
    };
    for (const char* preset : {"mare", "highland", "south_pole"}) CHECK(failed(preset, {}).empty());
    CHECK(failed("mare", {"relief.rms_at_1m_m=0.1", "craters.erase=false", "albedo.halo=0.2"}) ==
          "L02L07L09");
    CHECK(mentions(failed("mare", {"relief.rms_at_1m_m=0.2"}), "L01"));
    CHECK(failed("highland", {"relief.broad_hurst=0.9", "rocks.ejecta_cover=0.032"}) == "L03L08");
    for (const char* id : {"L04", "L05", "L06"})
        CHECK(mentions(failed("mare", {"craters.max_wear=0.02", "craters.rim_ratio=0.2"}), id));
}

TEST_CASE("The globe has dark, smooth maria and bright, cratered highlands") {
    const Graticule lattice(512);
    const GlobeFeatures moon = globe_features(load_config({}), lattice);
    const auto survey = [&](Place place) {
        dvec3 sums(0);
        lattice.for_each_near(
            direction_of(place), 0.12, lattice.window().grown(-1), [&](int x, int y, double) {
                sums += dvec3(moon.albedo.at(x, y),
                              std::abs(moon.heights_m.at(x, y + 1) - moon.heights_m.at(x, y)), 1);
            });
        return sums / sums.z;
    };
    const dvec3 imbrium = survey({33, -16});
    const dvec3 far_side = survey({0, 180});
    CHECK(imbrium.x < 0.7 * far_side.x);
    CHECK(imbrium.y < 0.4 * far_side.y);
}

}  // namespace moonsite::testing
