// Holes, scales and places: each is right, or refused with advice that makes it right.
#include "hills.h"
#include "moonsite/dem/heights.h"

namespace moonsite::testing {
namespace {

/// The DEM option with which a refusal of `dem` ends.
std::string advice_for(const std::string& dem, const Scratch& scratch) {
    const std::string message = refusal([&] { make_site(bare_site({dem}, apollo_17), scratch / "site"); });
    INFO(message);
    const std::size_t option = message.rfind("--dem ");
    REQUIRE(option != std::string::npos);
    return message.substr(option + std::string_view("--dem ").size());
}

fs::path without_crs(const fs::path& file) {
    fs::remove(fs::path(file).replace_extension(".prj"));
    fs::remove(file.string() + ".aux.xml");
    return file;
}

std::vector<Tiles> opened(const fs::path& file) {
    return Tiles::open(load_config({.dems = {file}}).dems, {});
}

/// 64 by 64 pixels of a 256th of a degree, whose first is centred on 21 north, 30 east.
fs::path write_pds3(const Scratch& scratch, ivec2 slip, std::string_view more) {
    std::vector<std::int16_t> values;
    for_each_texel({0, 0, 64, 64}, [&](int x, int y) {
        values.push_back(static_cast<std::int16_t>(x == 9 && y == 9 ? -1234 : -1500 + 3 * x + y));
    });
    write_file(scratch / "a.img", {bytes_of(values)});
    return scratch.write("a.lbl", fmt::format(R"(PDS_VERSION_ID = PDS3
RECORD_TYPE = UNDEFINED
TARGET_NAME = MOON
^IMAGE = ("a.img", 1 <BYTES>)
OBJECT = IMAGE_MAP_PROJECTION
  MAP_PROJECTION_TYPE = "SIMPLE CYLINDRICAL"
  A_AXIS_RADIUS = 1737.4 <km>
  C_AXIS_RADIUS = 1737.4 <km>
  CENTER_LATITUDE = 0
  CENTER_LONGITUDE = 0
  MAP_SCALE = 0.118450587594 <km/pixel>
  MAXIMUM_LATITUDE = 21
  MINIMUM_LATITUDE = 20.75390625
  EASTERNMOST_LONGITUDE = 30.24609375
  WESTERNMOST_LONGITUDE = 30
  LINE_PROJECTION_OFFSET = {}
  SAMPLE_PROJECTION_OFFSET = {}
END_OBJECT = IMAGE_MAP_PROJECTION
OBJECT = IMAGE
  LINES = 64
  LINE_SAMPLES = 64
  SAMPLE_TYPE = LSB_INTEGER
  SAMPLE_BITS = 16
  {}
END_OBJECT = IMAGE
END
)",
                                              5376 + slip.y, -7680 + slip.x, more));
}

}  // namespace

TEST_CASE("A border that no tag explains is a hole") {
    const double fill = GENERATE(0.0, -9999.0, -32767.0, -2222.0);
    const bool in_corners = GENERATE(true, false);
    CAPTURE(fill, in_corners);
    const Scratch scratch;
    const auto raster = local_raster([&](dvec2 p) {
        return (in_corners ? std::abs(p.x) + std::abs(p.y) > 600 : p.y > 350) ? fill : hills(p);
    });
    const Site site(
        make_site(bare_site({save_raster(*raster, scratch / "dem.tif")}, apollo_17), scratch / "site"));
    CHECK(error_from_hills(site.folder()) < 0.02);
    const Terrain terrain = site.terrain();
    CHECK(terrain.dems().at(0).facts().lowest_m > -2610);
    CHECK(terrain.dems().at(0).facts().highest_m < -2390);
    CHECK(terrain.sample({1}, {380, 380, 1, 1}, {.provenance = true}).provenance.at(380, 380) == 0);
}

TEST_CASE("Ground that really is at 0 m stays") {
    const Scratch scratch;
    const auto raster =
        local_raster([](dvec2 p) { return std::max((hills(p) + 2500) / 4, 0.0) - (p.x < -300 ? 3 : 0); });
    const auto tiles = opened(save_raster(*raster, scratch / "dem.tif", "-ot Int16"));
    CHECK(Heights(tiles.at(0)).read({30, 80, 1, 1}, 1, 0).at(30, 80) == 0);
}

TEST_CASE("The advice in a refusal leads to the right ground") {
    const Scratch scratch;
    const fs::path file = scratch / "dem.tif";
    const auto error_after_advice = [&](const std::string& dem) {
        return error_from_hills(
            make_site(bare_site({advice_for(dem, scratch)}, apollo_17), scratch / "site"));
    };
    SECTION("unsigned half-metres") {
        save_raster(*local_raster([](dvec2 p) { return 2 * (hills(p) + 10000); }), file, "-ot UInt16");
        CHECK(error_after_advice(file) < 0.4);
    }
    SECTION("kilometres, beside another option") {
        save_raster(*local_raster([](dvec2 p) { return hills(p) / 1000; }), file, "-b 1 -b 1");
        CHECK(error_after_advice(file.string() + ",band=2") < 0.02);
    }
    SECTION("an unusual mark for no data") {
        save_raster(
            *local_raster([](dvec2 p) { return glm::distance(p, {330, 0}) < 20 ? -12345 : hills(p); }), file);
        CHECK(error_after_advice(file) < 0.02);
    }
    SECTION("half-metres that as metres are steeper than soil") {
        const auto walls = [](dvec2 p) { return -1000 + 60 * std::sin(p.x / 100); };
        save_raster(*local_raster([&](dvec2 p) { return 2 * walls(p); }), file, "-ot Int16");
        const Site site(make_site(bare_site({advice_for(file, scratch)}, apollo_17), scratch / "site"));
        CHECK(site.terrain().dems().at(0).facts().lowest_m == -1060);
    }
    SECTION("degrees with no CRS") {
        const double degree = degrees(5 / moon_radius_m);
        const auto raster = hills_raster("+proj=longlat", apollo_17, {degree, -degree});
        CHECK(error_after_advice(without_crs(save_raster(*raster, scratch / "dem.asc", "-of AAIGrid"))) <
              0.02);
    }
}

TEST_CASE("A slope map is not taken for heights, and heights that start at 0 are") {
    const Scratch scratch;
    const Grid grid{5};
    const Raster<double> h =
        Terrain(load_config({})).sample(grid, {-90, -90, 180, 180}, {.ground = true}).ground;
    const auto slope = [&](dvec2 p) {
        const ivec2 i(glm::round(grid.index(p) + 0.25));
        return degrees(std::atan(
            std::hypot(h.at(i.x + 1, i.y) - h.at(i.x - 1, i.y), h.at(i.x, i.y + 1) - h.at(i.x, i.y - 1)) /
            10));
    };
    const auto refusal_of = [&](const std::function<double(dvec2)>& value) {
        const auto tiles = opened(save_raster(*local_raster(value), scratch / "dem.tif"));
        return refusal([&] { const Heights heights(tiles.at(0)); });
    };
    CHECK(mentions(refusal_of(slope), "slope map"));
    CHECK(refusal_of([](dvec2 p) { return (hills(p) + 2602) / 3; }).empty());
}

TEST_CASE("A raster with no CRS is centred on the site") {
    const Scratch scratch;
    const auto raster = hills_raster("+proj=ortho +lat_0=20.19 +lon_0=30.77", apollo_17);
    const fs::path grid =
        without_crs(save_raster(*raster, scratch / "a.asc", "-of AAIGrid -a_ullr 0 800 800 0"));
    CHECK(error_from_hills(make_site(bare_site({grid}, apollo_17), scratch / "site")) < 0.02);
    ConfigSources nowhere = bare_site({grid}, apollo_17);
    nowhere.site = {};
    CHECK(mentions(refusal([&] { make_site(nowhere, scratch / "site"); }), "--site"));

    const std::string plain = without_crs(save_raster(*raster, scratch / "a.tif", "-co PROFILE=BASELINE"));
    CHECK(error_from_hills(make_site(bare_site({plain + ",pixel_m=5"}, apollo_17), scratch / "site")) < 0.02);
}

TEST_CASE("A PDS label's own words give its holes and its place") {
    const Scratch scratch;
    const ivec2 slip = GENERATE(ivec2(0, 0), ivec2(1, 1), ivec2(0, -1));
    const auto tiles = opened(write_pds3(scratch, slip, "DUMMY = -1234"));
    CHECK(tiles.at(0).georeference().centre().latitude_deg == Approx(20.876953125).epsilon(1e-7));
    CHECK(tiles.at(0).georeference().centre().longitude_deg == Approx(30.123046875).epsilon(1e-7));
    CHECK(std::isnan(Heights(tiles.at(0)).read({9, 9, 1, 1}, 1, 0).at(9, 9)));
}

TEST_CASE("An ISIS cube's special pixels are holes, and its longitudes may run west") {
    const Scratch scratch;
    const auto raster = draw_raster("+proj=eqc +lon_0=30", {0, 30}, {40, 40}, {10, -10},
                                    [](const dvec3& d) { return 20000 + 1e7 * d.z; });
    const fs::path cube =
        save_raster(*raster, scratch / "a.cub",
                    "-of ISIS3 -ot UInt16 -a_scale 0.01 -co LONGITUDE_DIRECTION=PositiveWest");
    std::string bytes = read_text(cube);
    const std::size_t pixels = bytes.find_first_not_of('\0', bytes.find('\0'));
    bytes.replace(pixels - pixels % 2, 6, std::string("\x01\x00\x02\x00\xfe\xff", 6));
    const std::size_t meridian = bytes.find("= ", bytes.find("CenterLongitude"));
    const double labelled_deg = std::stod(bytes.substr(meridian + 2, 10));
    const auto tiles = opened(scratch.write("b.cub", bytes));
    CHECK(tiles.at(0).georeference().centre().longitude_deg == Approx(-labelled_deg));
    const Raster<float> row = Heights(tiles.at(0)).read({0, 0, 4, 1}, 1, 0);
    CHECK(std::ranges::count_if(row.row(0), [](float height) { return std::isnan(height); }) == 3);
}

TEST_CASE("A global grid leaves the site at the preset's place, and has one height at its pole") {
    const Scratch scratch;
    // Each meridian has an error of its own, as a laser's tracks have.
    const auto moon = [](const dvec3& d) {
        return 3000 * d.x + 400 * std::sin(97 * std::atan2(d.y, d.x)) +
               400 * std::cos(2 * std::atan2(d.y, d.x));
    };
    const double pixel_m = 2 * pi * moon_radius_m / 720 * (1 + 3e-7);
    const auto raster = draw_raster("+proj=eqc +lon_0=180", {0, 180}, {720, 360}, {pixel_m, -pixel_m}, moon);
    const fs::path file = save_raster(*raster, scratch / "moon.xml", "-of PDS4");

    ConfigSources polar = small_site({"finest_texel_m=16"});
    polar.preset = "south_pole";
    polar.dems = {file};
    CHECK(Site(make_site(polar, scratch / "site")).config().site.latitude_deg == -89.45);

    std::vector<double> poles;
    for (const double longitude : {0, 45, 90}) {
        const Site site(make_site(bare_site({file}, {-90, longitude}), scratch / "site"));
        poles.push_back(site.manifest().origin_height_m);
        const Raster<double> h =
            site.terrain().sample({256}, {-100, -100, 200, 200}, {.ground = true}).ground;
        double steepest = 0;
        for_each_texel(h.window().grown(-1), [&](int x, int y) {
            steepest = std::max(steepest,
                                std::hypot(h.at(x + 1, y) - h.at(x, y), h.at(x, y + 1) - h.at(x, y)) / 256);
        });
        CHECK(steepest < 0.05);
    }
    CHECK(std::ranges::max(poles) - std::ranges::min(poles) < 10);
}

TEST_CASE("Moonsite's own exports read back as they were written") {
    const std::string out = GENERATE("a.npy", "a.tif", "a.png", "a.raw --engine unity");
    CAPTURE(out);
    const Scratch scratch;
    make_site(bare_site({save_raster(*local_raster(hills), scratch / "dem.tif")}, apollo_17),
              scratch / "first");
    REQUIRE(run(scratch, "export-terrain first --window -280,-300,360,340 --resolution 2.5 --out " + out)
                .status == 0);
    CHECK(error_from_hills(
              make_site(bare_site({scratch / out.substr(0, 5)}, apollo_17), scratch / "second")) < 0.03);
    if (out != "a.npy") return;
    REQUIRE(
        run(scratch, "export-terrain first --window -80,-80,80,80 --resolution 2 --layer slope --out b.npy")
            .status == 0);
    CHECK(mentions(refusal([&] { opened(scratch / "b.npy"); }), "not heights"));
}

TEST_CASE("A VRT cannot send Moonsite to the network") {
    const std::string address = GENERATE("/vsicurl/http://127.0.0.1:1/a.tif", "http://127.0.0.1:1/a.tif");
    const Scratch scratch;
    const auto vrt = [](const std::string& source) {
        return fmt::format(
            R"(<VRTDataset rasterXSize="9" rasterYSize="9"><VRTRasterBand dataType="Float32" band="1">
<SimpleSource><SourceFilename>{}</SourceFilename></SimpleSource></VRTRasterBand></VRTDataset>)",
            source);
    };
    const fs::path inner = scratch.write("inner.vrt", vrt(address));
    CHECK(mentions(refusal([&] { opened(inner); }), "network"));
    CHECK(mentions(refusal([&] { opened(scratch.write("outer.vrt", vrt(inner))); }), "network"));
    CPLErrorReset();
    CHECK(VSIFOpenL("/vsicurl/http://127.0.0.1:1/a.tif", "rb") == nullptr);
    CHECK(mentions(CPLGetLastErrorMsg(), "network"));
}

}  // namespace moonsite::testing
