#include "hills.h"
#include "moonsite/io/npy.h"
#include "moonsite/verify/statistics/dem_fidelity.h"

namespace moonsite::testing {
namespace {

std::string npy_file(std::string_view description, ByteView data) {
    const std::string header = fmt::format("{:<117}\n", description);
    return std::string("\x93NUMPY\x01\x00v\x00", 10) + header + std::string(data.begin(), data.end());
}

}  // namespace

TEST_CASE("One surface in any projection gives the same ground") {
    const double degree = degrees(5 / moon_radius_m);
    const auto [projection, place, pixel] = GENERATE_COPY(table<std::string, Place, dvec2>({
        {equirectangular, apollo_17, {5, -5}},
        {equirectangular, apollo_17, {5, 5}},
        {"+proj=eqc +lon_0=0", {-10, 180}, {5, -5}},
        {"+proj=eqc +lon_0=180", {10, 0}, {5, -5}},
        {"+proj=longlat", {-3, 336.6}, {degree, -degree}},
        {"+proj=longlat", {3, -180}, {degree, -degree}},
        {"+proj=stere +lat_0=-90", {-84.8, 126}, {5, -5}},
        {"+proj=stere +lat_0=90", {90, 30}, {5, -5}},
        {"+proj=ortho +lat_0=20 +lon_0=31", apollo_17, {4, -6}},
    }));
    CAPTURE(projection, place.longitude_deg);
    const Scratch scratch;
    const fs::path file = save_raster(*hills_raster(projection, place, pixel), scratch / "dem.tif");
    CHECK(error_from_hills(make_site(bare_site({file}, place), scratch / "site")) < 0.02);
}

TEST_CASE("One surface in any format, unit or datum gives the same ground") {
    const auto [name, options] = GENERATE(table<std::string, std::string>({
        {"a.cub", "-of ISIS3"},
        {"a.xml", "-of PDS4"},
        {"a.jp2",
         "-of JP2OpenJPEG -ot Int16 -scale -2600 -2400 -10000 10000 -a_scale 0.01 -a_offset -2500 -co "
         "REVERSIBLE=YES -co QUALITY=100"},
        {"a.vrt", "-of VRT"},
        {"tiled.tif", "-co TILED=YES -co COMPRESS=DEFLATE -co PREDICTOR=3 -mo AREA_OR_POINT=Point"},
        {"radius.tif", "-ot Float64 -scale 0 1 1737400 1737401"},
        {"offset.tif", "-ot Int32 -scale 0 1 0 1000 -a_scale 0.001 -a_offset 1737400"},
        {"km.tif", "-ot Float64 -scale 0 1000 0 1 -a_offset 1737.4"},
    }));
    CAPTURE(name);
    const Scratch scratch;
    const auto source =
        open_raster(save_raster(*hills_raster(equirectangular, apollo_17), scratch / "source.tif"));
    CHECK(error_from_hills(make_site(bare_site({save_raster(*source, scratch / name, options)}, apollo_17),
                                     scratch / "site")) < 0.02);
}

TEST_CASE("Ground continues through a hole and past a slanted edge with no step or crease") {
    const Scratch scratch;
    const auto missing = [](dvec2 p) {
        return glm::distance(p, dvec2(-100, 50)) < 30 || p.x + 0.4 * p.y > 200;
    };
    const fs::path file =
        save_raster(*hills_raster(equirectangular, apollo_17, {5, -5}, missing), scratch / "dem.tif");
    const Site site(make_site(bare_site({file}, apollo_17), scratch / "site"));
    CHECK(error_from_hills(site.folder(), 60) < 0.02);

    const Window window = Grid{2}.covering(Bounds::around({0, 0}, 800));
    const Sample sample = site.terrain().sample({2}, window, {.ground = true, .provenance = true});
    const Raster<double>& h = sample.ground;
    double sharpest = 0;
    for_each_texel(window.grown(-1), [&](int x, int y) {
        sharpest = std::max({sharpest, std::abs(h.at(x - 1, y) - 2 * h.at(x, y) + h.at(x + 1, y)),
                             std::abs(h.at(x, y - 1) - 2 * h.at(x, y) + h.at(x, y + 1))});
    });
    // Ending the hills' slope of up to 0.35 in a crease would bend a 2 m texel by 0.7 m.
    CHECK(sharpest < 0.15);
    CHECK(sample.provenance.at(0, 0) == 1);
    CHECK(sample.provenance.at(-50, 25) == 0);
    CHECK(sample.provenance.at(150, 0) == 0);
    // The hole is neither a pit nor a mound: its middle lies between its west and east rims.
    CHECK(h.at(-50, 25) > hills({-130, 50}));
    CHECK(h.at(-50, 25) < hills({-70, 50}));
}

TEST_CASE("The reference scene's array is read with its first row southmost") {
    const Scratch scratch;
    const Grid grid{4};
    std::vector<double> heights;
    for_each_texel({-800, -800, 1600, 1600},
                   [&](int x, int y) { heights.push_back(hills(grid.centre(x, y))); });
    const fs::path file = scratch.write(
        "dem.npy",
        npy_file("{'descr': '<f8', 'fortran_order': False, 'shape': (1600, 1600), }", bytes_of(heights)));
    const Site site(make_site(bare_site({file}, apollo_17), scratch / "site"));
    CHECK(error_from_hills(site.folder()) < 0.02);
    CHECK(site.manifest().origin_height_m == Approx(hills({0, 0})).epsilon(0).margin(0.01));

    std::vector<float> by_column;
    for_each_texel({-80, -90, 160, 180},
                   [&](int y, int x) { by_column.push_back(static_cast<float>(hills(grid.centre(x, y)))); });
    const std::string other = scratch.write(
        "f.npy",
        npy_file("{'descr': '<f4', 'fortran_order': True, 'shape': (160, 180), }", bytes_of(by_column)));
    CHECK(
        mentions(refusal([&] { make_site(bare_site({other}, apollo_17), scratch / "site"); }), "pixel_m=4"));
    CHECK(error_from_hills(make_site(bare_site({other + ",pixel_m=4"}, apollo_17), scratch / "site")) < 0.02);

    const auto refusal_of = [](std::string_view description) {
        return refusal([&] { parse_npy(bytes_of(npy_file(description, {})), "a.npy"); });
    };
    CHECK(mentions(refusal_of("{'descr': '<f4', 'shape': (9, 9), }"), "cut short"));
    CHECK(mentions(refusal_of("{'descr': '<f4', 'shape': (9, 9, 3), }"), "two dimensions"));
    CHECK(mentions(refusal_of("{'descr': '|O', 'shape': (9, 9), }"), "floats"));
}

TEST_CASE("A DEM that does not settle its meaning is refused with the cause") {
    const auto [options, cause] = GENERATE(table<std::string, std::string>({
        {"-a_srs EPSG:32633", "not on the Moon"},
        {"-co PROFILE=BASELINE", "does not say where"},
        {"-b 1 -b 1", "which band"},
        {"-ot Byte -scale", "photograph"},
        {"-scale 0 1000 0 1", "scale=1000"},
        {"-scale 0 1 0 10", "which the Moon does not have"},
    }));
    const Scratch scratch;
    const fs::path file =
        save_raster(*hills_raster(equirectangular, apollo_17), scratch / "dem.tif", options);
    fs::remove(scratch / "dem.tif.aux.xml");
    CHECK(mentions(refusal([&] { make_site(bare_site({file}, apollo_17), scratch / "site"); }), cause));
    CHECK(!fs::exists(scratch / "site"));
}

TEST_CASE("The site and the path may be given in a DEM's own coordinates") {
    const Scratch scratch;
    ConfigSources sources = small_site({"finest_texel_m=1", "rover.dem_waypoints=[[100, 50], [100, 80]]"});
    sources.dems = {save_raster(*hills_raster("+proj=stere +lat_0=-90", {-90, 0}), scratch / "dem.tif")};
    const Config at_start = Site(make_site(sources, scratch / "site")).config();
    CHECK(at_start.site.longitude_deg == Approx(degrees(std::atan2(100, 50))));
    CHECK(at_start.site.latitude_deg ==
          Approx(degrees(std::hypot(100, 50) / moon_radius_m) - 90).epsilon(1e-9));

    // At 90 degrees east, the grid's y is west.
    sources.settings.emplace_back("site.dem_position=[100, 0]");
    CHECK(glm::distance(Site(make_site(sources, scratch / "site")).config().rover.waypoints_m.at(1),
                        dvec2(-80, 0)) < 0.01);
    sources.settings.emplace_back("site.dem_position=[9000, 0]");
    CHECK(mentions(refusal([&] { make_site(sources, scratch / "site"); }), "outside the finest DEM"));
}

TEST_CASE("The finest DEM wins, and its offset from a coarser one is measured and blended out") {
    const Scratch scratch;
    const SiteFrame frame(apollo_17);
    const auto plane = [&](const dvec3& direction) { return -2530 + 0.02 * frame.map_position(direction).x; };
    const fs::path coarse = save_raster(
        *draw_raster(equirectangular, apollo_17, {100, 100}, {200, -200}, plane), scratch / "coarse.tif");
    const std::string fine =
        save_raster(*hills_raster(equirectangular, apollo_17), scratch / "fine.tif").string() +
        ",detail_below_m=0";
    const Site site(make_site(bare_site({fine, coarse}, apollo_17), scratch / "site"));
    CHECK(error_from_hills(site.folder()) < 0.02);
    const Terrain terrain = site.terrain();
    CHECK(terrain.dem_offsets_m().at(1) == Approx(30).margin(2));
    const Sample far = terrain.sample({4}, {2000, 0, 1, 1}, {.ground = true, .provenance = true});
    CHECK(far.ground.at(2000, 0) == Approx(-2530 + 0.02 * 8002).epsilon(0).margin(0.1));
    CHECK(far.provenance.at(2000, 0) == 1);

    Atlas atlas = site.atlas();
    CHECK(check_dems(terrain, atlas).status() == "pass");
    ConfigSources shifted =
        bare_site({fine, coarse}, {apollo_17.latitude_deg, apollo_17.longitude_deg + 0.003});
    CHECK(check_dems(Site(make_site(shifted, scratch / "shifted")).terrain(), atlas).status() == "fail");
}

TEST_CASE("Detail starts at a DEM's true resolution, unless the user forbids it") {
    // Statistical ground at 32 m, interpolated to 4 m.
    const Scratch scratch;
    ConfigSources sources = small_site({"finest_texel_m=1", "rocks.cover=0", "seed=5"});
    make_site(sources, scratch / "truth");
    REQUIRE(run(scratch, "export-terrain truth --window -2048,-2048,2048,2048 --resolution 4 --out sharp.tif")
                .status == 0);
    const fs::path coarse =
        save_raster(*open_raster(scratch / "sharp.tif"), scratch / "coarse.tif", "-r average -tr 32 32");
    const fs::path smooth = save_raster(*open_raster(coarse), scratch / "smooth.tif", "-r cubic -tr 4 4");

    sources.settings.emplace_back("seed=6");
    const auto with = [&](const std::string& dem) {
        sources.dems = {dem};
        const Terrain terrain = Site(make_site(sources, scratch / "site")).terrain();
        const Raster<double> h = terrain.sample({4}, {-300, -300, 600, 600}, {.ground = true}).ground;
        double squares = 0;
        for_each_texel(h.window().grown(-2), [&](int x, int y) {
            squares += square(h.at(x - 2, y) - 2 * h.at(x, y) + h.at(x + 2, y));
        });
        return std::pair(terrain.dems().at(0).facts().resolution_m, std::sqrt(squares));
    };
    const auto [sharp_m, true_roughness] = with((scratch / "sharp.tif").string() + ",detail_below_m=0");
    CHECK(with(scratch / "sharp.tif").first < 9);
    const auto [found_m, restored] = with(smooth);
    CHECK(found_m == Approx(32).epsilon(0.01));
    const double unrestored = with(smooth.string() + ",detail_below_m=0").second;
    CHECK(unrestored < 0.5 * true_roughness);
    CHECK(restored > 1.25 * unrestored);
    CHECK(restored < true_roughness);

    // The rest of the true roughness is in the deep craters, which a DEM is trusted to have.
    sources.settings.emplace_back("craters.on_dems=narrow");
    CHECK(with(smooth).second == Approx(true_roughness).epsilon(0.25));
}

TEST_CASE("A site keeps its DEM, and never passes statistical ground for the part it did not store") {
    const Scratch scratch;
    const fs::path file =
        save_raster(*hills_raster(equirectangular, apollo_17, {20, -20}), scratch / "dem.tif");
    ConfigSources sources =
        small_site({"dem_stored_texels=256", "levels.reach_m=100", "finest_texel_m=0.25"});
    sources.dems = {file};
    const fs::path site = make_site(sources, scratch / "site");
    fs::remove(file);
    CHECK(contents_of(site) == contents_of(make_site({.file = site / "site.yaml"}, scratch / "again")));
    CHECK(
        mentions(refusal([&] { make_site({.file = site / "site.yaml", .site = "1,2"}, scratch / "moved"); }),
                 "give the file again"));

    const fs::path wide = save_raster(*draw_raster(equirectangular, apollo_17, {4000, 300}, {1, -1},
                                                   [](const dvec3& d) { return 1e3 * d.y; }),
                                      scratch / "wide.tif");
    sources.dems = {wide.string() + ",scale=1"};
    sources.settings.emplace_back("dem_stored_texels=1024");
    const Terrain terrain = Site(make_site(sources, scratch / "wide")).terrain();
    CHECK(mentions(refusal([&] { terrain.sample({0.5}, {3000, 0, 8, 8}, surface_channels); }),
                   "needs more of wide.tif"));
    CHECK(refusal([&] { terrain.sample({0.5}, {3000, 5000, 8, 8}, surface_channels); }).empty());

    CHECK(mentions(refusal([&] {
                       make_site({.file = scratch / "wide/site.yaml", .settings = {"dem_stored_texels=2000"}},
                                 scratch / "wider");
                   }),
                   "give the file again"));

    CHECK(terrain.finest_stored_octave(Bounds::around({0, 0}, 10)) == -2);
    for (double x = 0; x < 2500; x += 50) {
        const Bounds area = Bounds::around({x, 0}, 20);
        const Grid grid = Grid::of_octave(terrain.finest_stored_octave(area));
        CHECK(grid.texel_m <= 4);
        CHECK(refusal([&] { terrain.sample(grid, grid.covering(area), surface_channels); }).empty());
    }
}

}  // namespace moonsite::testing
