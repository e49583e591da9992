// Rasters and catalogues, as GDAL reads them back.
#include <ogr_api.h>

#include "moonsite/api/moonsite.h"
#include "moonsite/core/json.h"
#include "moonsite/geo/sky.h"
#include "moonsite/io/npy.h"
#include "moonsite/site/site.h"
#include "support/rasters.h"
#include "support/support.h"

namespace moonsite::testing {
namespace {

Raster<double> read(const fs::path& path) {
    return pixels_of(*open_raster(path));
}

/// The largest difference from `expected(x, y)`.
double worst_of(const Raster<double>& values, const std::function<double(int, int)>& expected,
                int margin = 0) {
    double worst = 0;
    for_each_texel(values.window().grown(-margin), [&](int x, int y) {
        const double difference = std::abs(values.at(x, y) - expected(x, y));
        worst = difference <= worst ? worst : std::isnan(difference) ? INFINITY : difference;
    });
    return worst;
}

double worst_of(const Raster<double>& a, const Raster<double>& b, int margin = 0) {
    REQUIRE(a.window() == b.window());
    return worst_of(a, [&](int x, int y) { return b.at(x, y); }, margin);
}

/// Runs an export until `sign`, a shell test, holds; then kills it.
std::string killed(const std::string& options, const std::string& sign) {
    return fmt::format(
        "export-terrain --threads 1 {} & until {} || ! kill -0 $!; do sleep 0.01; done; kill -9 $!; wait $!",
        options, sign);
}

}  // namespace

TEST_CASE_METHOD(WithSite, "Exported windows agree bit for bit, 400 km away too, whatever the threads") {
    const auto [a, b, resolution] = GENERATE(table<std::string, std::string, std::string>({
        {"-40,-30,40,30", "-10,-10,70,50", "0.125"},
        {"399960.03,-400030,400040.03,-399970", "399990.03,-400010,400070.03,-399950", "0.1"},
    }));
    REQUIRE((*this)(fmt::format("export-terrain --window {0} --resolution {2} --threads 1 --out a.tif && "
                                "export-terrain --window={1} --resolution {2} --out b.tif",
                                a, b, resolution))
                .status == 0);
    const Raster<double> first = pixels_of(*open_raster(scratch / "a.tif"));
    const Raster<double> second = pixels_of(*open_raster(scratch / "b.tif"));
    const ivec2 shift = glm::round(dvec2(30, 20) / std::stod(resolution));
    int different = 0;
    int shifted = 0;
    for_each_texel({0, shift.y, second.window().width - shift.x - 1, second.window().height - shift.y},
                   [&](int x, int y) {
                       different += second.at(x, y) == first.at(x + shift.x, y - shift.y) ? 0 : 1;
                       shifted += second.at(x, y) == first.at(x + shift.x + 1, y - shift.y) ? 0 : 1;
                   });
    CHECK(different == 0);
    CHECK(shifted > 100000);
}

TEST_CASE_METHOD(WithSite, "At each level's grid, an export is the atlas to half a step") {
    // The shaders add grain and solid rocks themselves, so the atlas has neither.
    const std::string shape = GENERATE("angular", "solid");
    const std::string no_grain = " --set relief.grain_slope_deg=0 --set relief.clods_per_m2=0";
    REQUIRE((*this)(generate + no_grain + " --set rocks.shape=" + shape).status == 0);
    const Atlas atlas = Site(scratch / "output/site").atlas();
    for (const Level& level : atlas.levels) {
        const double t = level.texel_m;
        exported(fmt::format("--window {},{},{},{} --resolution {} --rocks {} --out a.tif", -40 * t, -24 * t,
                             40 * t, 24 * t, t, shape == "solid" ? "none" : "surface"));
        const Raster<double> heights = read(scratch / "a.tif");
        const auto baked = [&](int x, int y) { return atlas.height_m(level, x - 40, 23 - y); };
        const double unit =
            worst_of(heights, [](int, int) { return 0; }) * std::numeric_limits<float>::epsilon();
        const double worst = worst_of(heights, baked);
        fmt::print("{} m: {:.4f} steps\n", t, worst / level.step_m());
        CHECK(worst <= level.step_m() / 2 + unit);
        CHECK(worst_of(heights, [&](int x, int y) { return baked(x + 1, y); }) > level.step_m());
    }
}

TEST_CASE_METHOD(WithSite, "Every raster format holds the same heights, the right way up") {
    const std::string window = "--window -40,-20,40,20 ";
    for (const char* rest : {"--out a.tif", "--format cog --out cog.tif", "--out a.npy",
                             "--engine none --out a.png", "--like a.tif --out like.tif"})
        exported((std::string_view(rest).starts_with("--like") ? "" : window) + rest);
    const Raster<double> heights = read(scratch / "a.tif");
    CHECK(worst_of(read(scratch / "cog.tif"), heights) == 0);
    CHECK(worst_of(read(scratch / "like.tif"), heights) == 0);
    CHECK(std::string(open_raster(scratch / "cog.tif")->GetMetadataItem("LAYOUT", "IMAGE_STRUCTURE")) ==
          "COG");
    CHECK(open_raster(scratch / "cog.tif")->GetRasterBand(1)->GetOverviewCount() > 0);

    const MappedFile npy(scratch / "a.npy");
    const NpyArray array = parse_npy(npy.bytes(), "a.npy");
    REQUIRE(ivec2(array.columns, array.rows) == ivec2(640, 320));
    CHECK(worst_of(heights, [&](int x, int y) {
              return reinterpret_cast<const float*>(array.data.data())[y * 640 + x];
          }) == 0);

    const Json scale = Json::parse(read_text(scratch / "a.png.json"));
    const double step = scale["step"];
    const Raster<double> codes = read(scratch / "a.png");
    CHECK(worst_of(heights, [&](int x, int y) {
              return scale["offset"].get<double>() + step * codes.at(x, y);
          }) < 0.51 * step);

    // Each engine's own arithmetic, on the numbers that we say to type in.
    exported("--window -16,-16,16,16 --out unity.raw");
    exported("--window -15.75,-15.75,15.75,15.75 --out unreal.png");
    exported("--window -16.0625,-16.0625,16.0625,16.0625 --out corners.tif");
    const Raster<double> corners = read(scratch / "corners.tif");
    const Json unity = Json::parse(read_text(scratch / "unity.raw.json"))["unity"];
    const MappedFile raw(scratch / "unity.raw");
    REQUIRE(raw.bytes().size() == std::size_t{2} * 257 * 257);
    CHECK(unity["terrain_size"][0] == 32);
    const auto in_unity = [&](int x, int z) {
        const double code = reinterpret_cast<const std::uint16_t*>(raw.bytes().data())[z * 257 + x];
        return unity["position_y"].get<double>() + code / 65536 * unity["terrain_size"][1].get<double>();
    };
    CHECK(worst_of(corners, [&](int x, int y) { return in_unity(x, 256 - y); }) < 1e-4);
    CHECK(worst_of(corners, in_unity) > 0.01);
    const Json unreal = Json::parse(read_text(scratch / "unreal.png.json"))["unreal"];
    const Raster<double> landscape = read(scratch / "unreal.png");
    REQUIRE(landscape.window().width == 253);
    CHECK(unreal["scale"][0] == 12.5);
    CHECK(worst_of(landscape, [&](int x, int y) {
              return 32768 + 128 * (100 * corners.at(x + 2, y + 2) - unreal["location_z"].get<double>()) /
                                 unreal["scale"][2].get<double>();
          }) < 0.51);
}

TEST_CASE_METHOD(WithSite, "A raster in another CRS is what GDAL warps from the site's") {
    const auto [site, crs] = GENERATE(table<std::string, std::string>({
        {"-89.9999,40", "IAU_2015:30135"},
        {"-85,130", "+proj=stere +lat_0=-90 +R=1737400"},
        {"30,180", "IAU_2015:30100"},
    }));
    REQUIRE((*this)(generate + " --site " + site).status == 0);
    exported("--rocks none --window -36,-36,36,36 --resolution 0.25 --out site.tif");
    exported("--rocks none --window -16,-16,16,16 --resolution 0.25 --crs '" + crs + "' --out a.tif");
    exported("--rocks none --like a.tif --out like.tif");
    const Raster<double> ours = read(scratch / "a.tif");
    const Raster<double> theirs =
        warped_like(*open_raster(scratch / "site.tif"), *open_raster(scratch / "a.tif"));
    const auto rms = [&](int shift) {
        double sum = 0;
        for_each_texel(ours.window().grown(-1),
                       [&](int x, int y) { sum += square(ours.at(x, y) - theirs.at(x + shift, y)); });
        return std::sqrt(sum / ours.window().width / ours.window().height);
    };
    fmt::print("{}: {:.2f} mm rms; a pixel aside, {:.2f} mm\n", crs, 1000 * rms(0), 1000 * rms(1));
    CHECK(rms(0) < rms(1) / 5);
    CHECK(worst_of(read(scratch / "like.tif"), ours) < 1e-4);
}

TEST_CASE_METHOD(WithSite, "Illumination is the share of times at which a ray reaches the Sun") {
    REQUIRE((*this)("gen-terrain --preset mare --set levels.quality=0.25 --set levels.reach_m=250000 "
                    "--site -86,20")
                .status == 0);
    const std::string options = "--layer illumination --time 2026-12-01/2026-12-30/1d --resolution 4 ";
    exported(options + "--window -160,-160,160,160 --out a.tif");
    exported(options + "--window -40,-160,400,80 --out b.tif");
    const Raster<double> lit = read(scratch / "a.tif");
    const Raster<double> other = read(scratch / "b.tif");
    int different = 0;
    for_each_texel({0, 0, 50, 60},
                   [&](int x, int y) { different += other.at(x, y) == lit.at(x + 30, y + 20) ? 0 : 1; });
    CHECK(different == 0);

    const Site site(scratch / "output/site");
    const Atlas atlas = site.atlas();
    const HeightField ground = [&](dvec2 map) -> std::optional<GroundPoint> {
        for (const Level& level : atlas.levels) {
            const std::optional<double> height =
                level.texel_m < 4 ? std::nullopt : atlas.height_m(level, map);
            if (height) return GroundPoint{*height, level.texel_m};
        }
        return std::nullopt;
    };
    dvec3 sums(0);  // of the error, the error a few pixels aside, and the truth
    const Window probes{0, 0, 8, 8};
    for_each_texel(probes, [&](int i, int j) {
        const dvec2 map(40 * i - 158, 158 - 40 * j);
        const dvec3 eye = site.frame().cartesian(map, ground(map)->height_m + 0.01);
        double truth = 0;
        for (const Instant time : parse_time_range("2026-12-01/2026-12-30/1d"))
            truth +=
                cast_ray(site.frame(), ground, eye, glm::normalize(sky_from_site(site.frame(), time).sun))
                    ? 0
                    : 1 / 30.0;
        sums += dvec3(std::abs(lit.at(10 * i, 10 * j) - truth),
                      std::abs(lit.at(10 * i + 5, 10 * j + 5) - truth), truth) /
                64.0;
    });
    fmt::print("lit {:.3f} of the time; mean error {:.4f}, and {:.4f} five pixels aside\n", sums.z, sums.x,
               sums.y);
    CHECK(sums.z > 0.05);
    CHECK(sums.x < 0.02);
    CHECK(sums.y > 0.02);
}

TEST_CASE_METHOD(WithSite, "Catalogues agree with the site's, with each other, and with PROJ") {
    const std::string options = "--window -16,-8,16,8 --min-diameter 0.5 --layer ";
    const std::string layer = GENERATE("craters", "rocks");
    exported(options + layer + " --out a.csv");
    exported(options + layer + " --out a.gpkg");
    const std::string listed = read_text(scratch / "output/site" / (layer + ".csv"));
    const std::vector<Row> rows = read_table(scratch / "a.csv");
    REQUIRE(!rows.empty());

    start_gdal();
    const GDALDatasetUniquePtr package(GDALDataset::Open((scratch / "a.gpkg").c_str(), GDAL_OF_VECTOR));
    OGRLayerH points = GDALDatasetGetLayerByName(package.get(), layer.c_str());
    REQUIRE(std::cmp_equal(OGR_L_GetFeatureCount(points, TRUE), rows.size()));
    OGRSpatialReference geographic;
    geographic.SetFromUserInput("+proj=longlat +R=1737400");
    for (const Row& row : rows) {
        const std::unique_ptr<void, decltype(&OGR_F_Destroy)> feature(OGR_L_GetNextFeature(points),
                                                                      OGR_F_Destroy);
        OGRGeometryH point = OGR_F_GetGeometryRef(feature.get());
        CHECK(OGR_G_GetX(point, 0) == row["x_m"]);
        CHECK(OGR_F_GetFieldAsString(feature.get(), OGR_F_GetFieldIndex(feature.get(), "id")) ==
              row.text.at("id"));
        CHECK(row["diameter_m"] >= 0.5);
        CHECK(mentions(listed, row.text.at("id")));
        if (&row - rows.data() > 4) continue;
        REQUIRE(OGR_G_TransformTo(point, OGRSpatialReference::ToHandle(&geographic)) == OGRERR_NONE);
        CHECK(std::hypot(OGR_G_GetX(point, 0) - row["longitude_deg"],
                         OGR_G_GetY(point, 0) - row["latitude_deg"]) < 1e-9);
    }

    const api::Site site(scratch / "output/site");
    const api::Window window{-16, -8, 16, 8};
    CHECK((layer == "rocks" ? site.rocks(window, 0.5).size() : site.craters(window, 0.5).size()) ==
          rows.size());
    if (layer == "rocks") return;
    exported(options + "craters --out a.diam");
    const std::string diam = read_text(scratch / "a.diam");
    CHECK(mentions(diam, "area = 0.000512\n"));
    CHECK(mentions(diam,
                   fmt::format(" {:.9f} 1 {} {} 1\n}}\n", rows.back()["diameter_m"] / 1000,
                               rows.back().text.at("longitude_deg"), rows.back().text.at("latitude_deg"))));
}

TEST_CASE_METHOD(WithSite, "The library gives the heights that the command writes") {
    exported("--window -30.05,-20,10,20 --resolution 0.1 --type float64 --out a.tif");
    const Raster<double> file = read(scratch / "a.tif");
    const api::Site site(scratch / "output/site");
    const api::Heights heights = site.heights({-30.05, -20, 10, 20}, 0.1);
    REQUIRE(Window{0, 0, heights.columns, heights.rows} == file.window());
    CHECK(worst_of(file, [&](int x, int y) { return heights.values[y * heights.columns + x]; }) == 0);

    const std::vector<double> h = site.heights({0, 0, 3, 3}, 1).values;
    const api::SurfacePoint middle = site.at(1.5, 1.5, 1);
    CHECK(middle.height == h[4]);
    CHECK(site.at(1.75, 1.5, 1).height == Approx(0.75 * h[4] + 0.25 * h[5]));
    CHECK(middle.normal[0] / middle.normal[2] == Approx((h[3] - h[5]) / 2));
    CHECK(middle.normal[1] / middle.normal[2] == Approx((h[7] - h[1]) / 2));
    CHECK_THROWS_AS(site.at(NAN, 0, 1), std::runtime_error);
    CHECK_THROWS_AS(site.heights({0, 0, 9e4, 9e4}, 1), std::runtime_error);
    CHECK_THROWS_AS(api::Site(scratch / "absent"), std::runtime_error);
}

TEST_CASE_METHOD(WithSite, "A killed export resumes, and trusts no block that it cannot verify") {
    const std::string name = GENERATE("a.tif", "a.npy");
    const std::string options = "--window -256,-256,256,256 --out ";
    REQUIRE((*this)(killed(options + name, "find . -name '*.journal' -size +300c | grep -q .")).status ==
            137);
    CHECK(!fs::exists(scratch / name));
    REQUIRE((*this)("printf damage | dd of=$(echo ." + name + ".moonsite-*/" + name +
                    ") bs=1 seek=9000 conv=notrunc")
                .status == 0);
    CHECK(mentions(exported(options + name), "resumed after"));
    CHECK(!mentions(exported(options + "whole-" + name), "resumed after"));
    CHECK(hash_of_file(scratch / name) == hash_of_file(scratch / ("whole-" + name)));
    CHECK((*this)("ls -A | grep moonsite-").out.empty());
}

TEST_CASE_METHOD(WithSite, "Shards give the pixels of one run, and a faulty folder is reported") {
    const std::string raster =
        GENERATE("--window -100,-90,130,101 ", "--window -40,-30,40,30 --crs IAU_2015:30110 ");
    const auto shard = [&](const char* which) { return raster + "--out tiles --shard " + which; };
    const auto check = [&] {
        const Outcome outcome = (*this)("export-terrain --check tiles");
        return fmt::format("{} {}", outcome.status, outcome.out);
    };
    exported(raster + "--out whole.tif");
    (*this)(killed(shard("2/4"), "ls tiles/*/*.tif"));
    CHECK(mentions(check(), "1 missing: "));
    double pixel = 0;
    CHECK(open_raster(scratch / "tiles/mosaic.vrt")
              ->GetRasterBand(1)
              ->RasterIO(GF_Read, 0, 0, 1, 1, &pixel, 1, 1, GDT_Float64, 0, 0, nullptr) == CE_Failure);
    CHECK((*this)("for k in 1 2 3 4; do export-terrain " + shard("$k/4") + " & done; wait").err.empty());
    CHECK(mentions(check(), "0 All "));
    CHECK(worst_of(read(scratch / "tiles/mosaic.vrt"), read(scratch / "whole.tif")) == 0);
    CHECK(mentions(exported(shard("3/4")), " 0 tiles written"));
    CHECK(mentions((*this)("export-terrain --layer slope " + shard("1/4")).err, "another site, layer"));

    (*this)("rm -rf tiles/*/.*.moonsite-*");  // a kill just after a rename leaves its journal
    const auto sound = contents_of(scratch / "tiles");
    const std::string tile = " tiles/r0000/r0000_c0001.tif";
    // Only a tile that is as some build wrote it is replaced without being asked.
    const std::vector<std::tuple<std::string, std::string, bool>> faults{
        {"truncate -s -100" + tile, "1 damaged: 1 tile (r0000/r0000_c0001.tif)", true},
        {"cp tiles/r0000/r0000_c0000.tif" + tile, "1 from another raster or place: 1 tile", true},
        {R"(sed -i 's/\(MOONSITE_INSTRUCTIONS">\)../\1??/')" + tile, "1 edited: 1 tile", true},
        {"cp \"$(command -v export-terrain)\" other && echo >>other && ./other " + shard("1/4"),
         "1 from build ", false},
    };
    for (const auto& [fault, report, needs_force] : faults) {
        REQUIRE((*this)(fault).status == 0);
        CHECK(mentions(check(), report));
        CHECK((check().find("--force") != std::string::npos) == needs_force);
        if (needs_force) CHECK((*this)("export-terrain " + shard("1/1")).status == 2);
        CHECK(mentions(exported(shard(needs_force ? "1/1 --force" : "1/1")), "All "));
        CHECK(contents_of(scratch / "tiles") == sound);
    }
}

TEST_CASE_METHOD(WithSite, "A bad export exits 2, names the cause and changes nothing") {
    for (const char* name :
         {"mine.tif", "mine.csv", "mine.glb.json", "mine.obj.mtl", "theirs/r0000/r0000_c0000.tif"})
        scratch.write(name, "mine");
    exported("--window 0,0,4,4 --out edited.xml && echo '<!-- mine -->' >>edited.xml");
    const auto before = contents_of(scratch.path());
    const std::vector<std::pair<std::string, std::string>> cases{
        {"--window 0,0,600000,1 --out a.tif", "500 km"},
        {"--window 0,0,nan,1 --out a.tif", "X0,Y0,X1,Y1"},
        {"--resolution 0 --out a.tif", "--resolution"},
        {"--window -400000,-400000,400000,400000 --resolution 0.01 --out a.tif", "MB free"},
        {"--layer craters --window 0,0,9000,9000 --out a.csv", "50 million"},
        {"--layer craters --out output/site/craters.csv", "part of the site"},
        {"--out a.jpg", "geotiff (.tif)"},
        {"--layer rocks --out a.diam", "csv (.csv), gpkg (.gpkg):"},
        {"--max-error 1 --out a.tif", "--max-error applies only to meshes"},
        {"--crs EPSG:4326 --out a.tif", "not the Moon"},
        {"--crs polar --out a.tif", "--crs 'polar' is not"},
        {"--crs '+proj=eqc +lon_0=-156.52702 +R=1737400' --out a.tif", "a seam"},
        {"--like mine.csv --out a.tif", "mine.csv"},
        {"--resolution 0.01 --out a.raw", "Unity takes at most 4097"},
        {"--resolution 0.01 --engine none --out a.png", "16384"},
        {"--resolution 0.01 --out a.glb", "16384"},
        {"--max-error 1e-7 --out a.glb", "floats cannot hold"},
        {"--layer illumination --time 2026-02-01/2026-01-01 --out a.tif", "END after START"},
        {"--time soon --out a.sdf", "not a UTC time"},
        {"--horizon statistical --out a.tif", "--horizon applies only"},
        {"--layer illumination --horizon measured --out a.tif", "all statistical"},
        {"--shard 0/4 --out tiles", "K from 1 to N"},
        {"--shard 1/4 --out theirs", "not written by Moonsite"},
        {"--check theirs", "mosaic.vrt"},
        {"--window 0,0,4,4 --out 'a\nb.obj'", "no control characters"},
        {"--out mine.tif", "not written by Moonsite"},
        {"--out mine.tif/a.tif", "not a folder"},
        {"--layer rocks --out mine.csv", "not written by Moonsite"},
        {"--window 0,0,4,4 --out mine.glb", "mine.glb.json was not written"},
        {"--window 0,0,4,4 --out mine.obj", "mine.obj.mtl was not written"},
        {"--window 0,0,4,4 --out edited.xml", "has been edited"},
    };
    for (const auto& [options, cause] : cases) {
        const Outcome outcome = (*this)("export-terrain " + options);
        CAPTURE(options);
        CHECK(outcome.status == 2);
        CHECK(mentions(outcome.err, cause));
    }
    CHECK(contents_of(scratch.path()) == before);
}

TEST_CASE_METHOD(WithSite, "Each format replaces its own files, and keeps them when the disk fills") {
    for (const std::string out : {"a.cog", "a.png", "a.npy", "a.glb", "a.obj", "a.sdf", "a.xml",
                                  "a.gpkg --layer craters", "a.diam --layer craters"}) {
        CAPTURE(out);
        exported("--window 0,0,4,4 --out " + out);
        const auto before = contents_of(scratch.path());
        const Outcome full = (*this)("ulimit -f 100 && export-terrain --window 0,0,40,40 --out " + out);
        CHECK(full.status == 3);
        CHECK(mentions(full.err, "cannot write"));
        CHECK(contents_of(scratch.path()) == before);
    }
}

}  // namespace moonsite::testing
