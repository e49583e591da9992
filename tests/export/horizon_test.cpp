// What may hide the Sun: measured ground, invented ground, and the Earth.
#include "moonsite/core/json.h"
#include "moonsite/geo/times_of_day.h"
#include "moonsite/site/measured_ground.h"
#include "moonsite/site/site.h"
#include "support/rasters.h"
#include "support/support.h"

namespace moonsite::testing {
namespace {

constexpr Place polar_place{-89.5, 0};

/// Hills of every size, so that a DEM of any pixel has relief to resolve.
double hills_m(const dvec3& direction) {
    const dvec3 point = direction * moon_radius_m;
    double height_m = 0;
    for (int n = 0; n < 45; ++n) {
        const double wavelength_m = 40 * std::pow(1.2, n);
        const double along_m = glm::dot(dvec2(point), dvec2(bearing(137.5 * n, 0)));
        height_m += 0.002 * wavelength_m * std::sin(2 * pi * along_m / wavelength_m + n);
    }
    return height_m;
}

/// " --dem NAME", of a square of those hills about the site.
std::string dem_option(const Scratch& scratch, double pixel_m, int side) {
    const std::string name = fmt::format("{}m_{}.tif", pixel_m, side);
    save_raster(
        *draw_raster("+proj=stere +lat_0=-90", polar_place, {side, side}, {pixel_m, -pixel_m}, hills_m),
        scratch / name);
    return " --dem " + name;
}

std::string tag_of(const fs::path& raster, const char* key) {
    return CSLFetchNameValueDef(open_raster(raster)->GetMetadata(), key, "");
}

double mean_of(const fs::path& raster) {
    const Raster<double> values = pixels_of(*open_raster(raster));
    double sum = 0;
    for_each_texel(values.window(), [&](int x, int y) { sum += values.at(x, y); });
    return sum / values.window().width / values.window().height;
}

const std::string polar_light = "--layer illumination --time 2027-01-01/2028-01-01/1d --resolution 32 ";

}  // namespace

TEST_CASE("A horizon is measured if the ground is fine enough for its distance, all the way") {
    const auto polar = [](std::vector<MeasuredZone> zones) { return MeasuredGround{std::move(zones), true}; };
    CHECK(horizon_shortfall({})->distance_m == 0);
    CHECK(horizon_shortfall(polar({{0, 8e3, 10}}))->distance_m == 8e3);
    CHECK(!horizon_shortfall(polar({{0, 8e3, 10}, {8e3, 250e3, 500}})));
    CHECK(horizon_shortfall(polar({{0, 1e3, 10}, {1e3, 250e3, 500}}))->needed_m == 160);
    CHECK(horizon_shortfall(polar({{0, 8e3, 10}, {9e3, 250e3, 500}}))->distance_m == 8e3);
    CHECK(horizon_of(polar({{0, 250e3, 240}})) == Horizon::statistical);
    CHECK(horizon_of({polar({{0, 250e3, 240}}).zones, false}) == Horizon::measured);

    const MeasuredGround global = polar({{0, 250e3, 8000}});
    CHECK(pixel_for_measured_horizon(global) == 2000);
    CHECK(horizon_of(global, 2000) == Horizon::measured);
    CHECK(!pixel_for_measured_horizon(polar({{0, 8e3, 10}})));
}

TEST_CASE_METHOD(WithSite,
                 "On a real site, illumination under an invented horizon must be asked for, and is marked") {
    // The far ground is either absent, or too coarse where it begins.
    const bool with_coarse = GENERATE(false, true);
    const std::string dems =
        dem_option(scratch, 10, 200) + (with_coarse ? dem_option(scratch, 4000, 140) : "");
    const Outcome site = (*this)(generate + dems);
    CHECK(mentions(site.out, "the horizon is statistical"));
    const MeasuredGround ground = measured_ground(Site(scratch / "output/site").dems());
    REQUIRE(ground.zones.size() == (with_coarse ? 2 : 1));
    CHECK(ground.zones[0].to_m == Approx(1000).epsilon(0.04));
    CHECK(ground.zones[0].resolution_m == Approx(25).margin(15));
    CHECK(mentions(site.out, describe(ground)));

    const Outcome refused = (*this)("export-terrain " + polar_light + "--out lit.tif");
    CHECK(refused.status == 2);
    for (const char* advice : {"LOLA", "--dem auto", "--horizon statistical"})
        CHECK(mentions(refused.err, advice));
    CHECK(!fs::exists(scratch / "lit.tif"));

    for (const char* out : {"lit.tif", "lit.cog", "lit.npy", "tiles --shard 1/1"})
        CHECK(
            mentions(exported(polar_light + "--horizon statistical --out " + out), "horizon is statistical"));
    for (const char* file : {"lit.tif", "lit.cog", "tiles/mosaic.vrt", "tiles/r0000/r0000_c0000.tif"}) {
        CHECK(tag_of(scratch / file, "MOONSITE_HORIZON") == "statistical");
        CHECK(tag_of(scratch / file, "MOONSITE_GROUND") == describe(ground));
    }
    exported("--window 0,0,4,4 --out world.xml");
    for (const Json& facts : {Json::parse(read_text(scratch / "lit.npy.json")),
                              Json::parse(read_text(scratch / "world.xml.json")),
                              Json::parse((*this)("render-view --sky 2027-01-01").out)}) {
        CHECK(facts["horizon"] == "statistical");
        CHECK(facts["measured_ground"] == zones_json(ground));
    }
    const Row sky =
        read_table(scratch.write("sky.csv", (*this)("render-view --sky 2027-01-01/2027-01-02").out)).at(0);
    CHECK(sky.text.at("horizon") == "statistical");
    CHECK(sky["measured_to_m"] == ground.zones.back().to_m);

    // The advice to coarsen the pixels works.
    const std::size_t advice = refused.err.find("--resolution ");
    REQUIRE((advice != std::string::npos) == with_coarse);
    if (with_coarse) {
        const std::string option = refused.err.substr(advice, refused.err.find(',', advice) - advice);
        CHECK(mentions(exported("--layer illumination --out coarse.tif " + option), "horizon is measured"));
    }
}

TEST_CASE_METHOD(WithSite, "Under a measured horizon, illumination is not a matter of the seed") {
    const std::string near = dem_option(scratch, 10, 600);
    const std::string far = dem_option(scratch, 100, 600) + dem_option(scratch, 1000, 540);
    const auto spread_with = [&](const std::string& dems, const std::string& option) {
        std::vector<double> means;
        for (const int seed : {1, 2, 3}) {
            REQUIRE((*this)(fmt::format("{}{} --seed {}", generate, dems, seed)).status == 0);
            exported(polar_light + option + " --out lit.tif");
            means.push_back(mean_of(scratch / "lit.tif"));
        }
        fmt::print("lit {:.3f}, {:.3f} and {:.3f} of the year\n", means[0], means[1], means[2]);
        return std::ranges::max(means) - std::ranges::min(means);
    };
    CHECK(spread_with(dem_option(scratch, 10, 100), "--horizon statistical") > 0.01);
    CHECK(spread_with(near + far, "") < 0.01);
    CHECK(tag_of(scratch / "lit.tif", "MOONSITE_HORIZON") == "measured");

    // It is judged round the window, and not the site.
    CHECK((*this)("export-terrain " + polar_light + "--window 40000,0,40064,64 --out off.tif").status == 2);
}

TEST_CASE_METHOD(WithSite,
                 "An eclipse counts in the sky table, illumination and worlds, unless the site has none") {
    // The total eclipse of 3 March 2026 was deepest at about 11:34 UTC.
    const bool eclipses = GENERATE(true, false);
    REQUIRE((*this)(fmt::format("{} --site 0,5 --set light.eclipses={}", generate, eclipses)).status == 0);
    const std::string day = "2026-03-03T06:34/2026-03-03T16:34/30m";
    const std::vector<Row> rows =
        read_table(scratch.write("sky.csv", (*this)("render-view --sky " + day).out));
    double mean = 0;
    for (const Row& row : rows) mean += row["sun_visible"] / static_cast<double>(rows.size());
    const double at_deepest = eclipses ? 0 : 1;
    CHECK(rows.at(0)["sun_visible"] == 1);
    CHECK(rows.at(10)["sun_visible"] == at_deepest);
    CHECK((rows.at(7)["sun_visible"] > 0 && rows.at(7)["sun_visible"] < 1) == eclipses);
    CHECK(Json::parse((*this)("render-view --sky 2026-03-03T11:34").out)["sun"]["uneclipsed"] == at_deepest);

    exported("--layer illumination --window 0,0,16,16 --resolution 4 --out lit.tif --time " + day);
    CHECK(mean_of(scratch / "lit.tif") == Approx(mean).margin(1e-4));

    const std::string world = "--window 0,0,4,4 --time 2026-03-03T11:34 --out ";
    CHECK((exported(world + "a.sdf").find("behind the Earth") != std::string::npos) == eclipses);
    exported(world + "a.xml");
    CHECK((read_text(scratch / "a.sdf").find("<intensity>0<") != std::string::npos) == eclipses);
    CHECK((read_text(scratch / "a.xml").find(R"(diffuse="0 0 0" specular="0 0 0" castshadow)") !=
           std::string::npos) == eclipses);
}

TEST_CASE("The times of day avoid eclipses, and keep their Sun") {
    const Skyline level{std::vector<double>(360, 0)};
    // At the middle of that eclipse it is morning, noon and evening at about these longitudes.
    for (const double longitude_deg : {-76, -75, -74, -73, 0, 5, 80, 81, 82, 83}) {
        CAPTURE(longitude_deg);
        const SiteFrame frame({0, longitude_deg});
        const TimesOfDay times = times_of_day(frame, level, parse_utc("2026-03-03"));
        for (const Moment& moment : {times.morning, times.noon, times.evening})
            CHECK(uneclipsed(sky_from_site(frame, moment.time)) == 1);
        CHECK(elevation_deg(sky_from_site(frame, times.noon.time).sun) > 85);
        for (const Moment& moment : {times.morning, times.evening})
            CHECK(elevation_deg(sky_from_site(frame, moment.time).sun) == Approx(12).margin(0.01));
    }
}

}  // namespace moonsite::testing
