// Inputs that are too large, or damaged in ways that would not show, read without making a site.
#include "moonsite/config/lidar.h"
#include "moonsite/core/error.h"
#include "moonsite/core/interrupt.h"
#include "moonsite/core/text.h"
#include "moonsite/dem/heights.h"
#include "moonsite/io/table.h"
#include "moonsite/scene/rig.h"
#include "moonsite/site/downloads.h"
#include "moonsite/terrain/features/feature_list.h"
#include "server.h"
#include "support/rasters.h"
#include "support/support.h"

namespace moonsite::testing {
namespace {

void read_crater_list(const fs::path& file) {
    read_feature_list(load_config({.settings = {"features.craters=" + file.string()}}), FeatureKind::craters);
}

/// The first row of a picture of the whole Moon, as brightness.
Raster<float> top_row_of(const fs::path& file) {
    DemConfig mosaic;
    mosaic.file = file;
    mosaic.content = Content::albedo;
    const std::vector<Tiles> tiles = Tiles::open({&mosaic, 1}, {});
    return Heights(tiles.at(0)).read({0, 0, tiles.at(0).georeference().size().x, 1}, 1, 0);
}

/// A server, and a cache for this process's own downloads.
struct Web {
    Scratch scratch;
    Server server{scratch.path()};

    Web() {
        setenv("XDG_CACHE_HOME", (scratch / "cache").c_str(), 1);
        setenv("no_proxy", "*", 1);
    }

    std::vector<DemConfig> fetch(const std::vector<std::string>& names) const {
        Config config;
        for (const std::string& name : names) config.dems.emplace_back().file = server.address() + "/" + name;
        download_urls(config, {});
        return config.dems;
    }
};

}  // namespace

TEST_CASE("An enormous file is refused by its size, whatever it should have held") {
    const Scratch scratch;
    const fs::path file = scratch.write("vast", "x_m,y_m,diameter_m\n");
    fs::resize_file(file, std::size_t{3} << 30U);
    CHECK(mentions(refusal([&] { load_rig({.files = {file}}); }), "limit of 1 MB"));
    CHECK(mentions(refusal([&] { load_lidar(file); }), "limit of 1 MB"));
    CHECK(mentions(refusal([] { load_lidar({}, {{"rows", std::string(2 << 20, '1')}}); }), "limit of 1 MB"));
    CHECK(mentions(refusal([&] { read_table_rows(file, {"x_m"}); }), "limit of 2000 MB"));
    CHECK(mentions(refusal([&] { read_crater_list(file); }), "limit of 2000 MB"));
}

TEST_CASE("A table is refused for too many rows, of which empty ones are none, or for too long a line") {
    const Scratch scratch;
    const fs::path file = scratch.write("t.csv", "x_m;y_m\r\n1;2\r\n;\r\n\r\n3;4\r\n;\r\n");
    CHECK(read_table_rows(file, {"x_m", "y_m"}, 2).size() == 2);
    CHECK(mentions(refusal([&] { read_table_rows(file, {"x_m", "y_m"}, 1); }), "limit of 1 rows"));
    const fs::path wide =
        scratch.write("wide.csv", "x_m,y_m,diameter_m\n1,2,3\n" + std::string(17 << 20, '1'));
    CHECK(mentions(refusal([&] { read_crater_list(wide); }), "limit of 16 MB"));
}

TEST_CASE("Several points in one feature are refused, and not read as the first") {
    const Scratch scratch;
    const fs::path file =
        scratch.write("list.geojson", R"({"type": "Feature", "properties": {"diameter_m": 5},
        "geometry": {"type": "MultiPoint", "coordinates": [[23.473, 0.674], [23.474, 0.675]]}})");
    CHECK(mentions(refusal([&] { read_crater_list(file); }), "-explodecollections"));
}

TEST_CASE("A picture that is cut short or vast is refused, and a fill below black is a hole") {
    const Scratch scratch;
    const auto stripes = draw_raster("+proj=longlat", {0, 0}, {180, 90}, {2, -2}, [](const dvec3& direction) {
        return direction.z > 0.999 ? -9999 : 100 + 50 * std::sin(40 * direction.x);
    });
    CHECK(std::isnan(top_row_of(save_raster(*stripes, scratch / "filled.tif")).at(7, 0)));

    const fs::path jpeg = save_raster(*stripes, scratch / "cut.jpg", "-of JPEG -ot Byte");
    fs::resize_file(jpeg, fs::file_size(jpeg) / 2);
    CHECK(mentions(refusal([&] { top_row_of(jpeg); }), "cut short"));

    const fs::path vast =
        scratch.write("vast.vrt", R"(<VRTDataset rasterXSize="2000000000" rasterYSize="1000000000">
        <VRTRasterBand dataType="Byte" band="1"/></VRTDataset>)");
    CHECK(mentions(refusal([&] { top_row_of(vast); }), "the limits are"));
}

TEST_CASE_METHOD(Web, "Downloads keep their own files, however alike or long their names") {
    const std::vector<std::string> names{"a+b.tif", "a=b.tif", std::string(250, 'n') + ".tif"};
    for (double value = 0; const std::string& name : names) {
        const auto level = [&](const dvec3&) { return value; };
        fs::rename(
            save_raster(*draw_raster("+proj=eqc", {10, 20}, {8, 8}, {20, -20}, level), scratch / "made.tif"),
            scratch / name);
        ++value;
    }
    const std::vector<DemConfig> fetched = fetch(names);
    for (std::size_t i = 0; i < names.size(); ++i)
        CHECK(hash_of_file(fetched[i].file) == hash_of_file(scratch / names[i]));
}

TEST_CASE_METHOD(Web, "A download that is empty, too large or at no address is refused at once") {
    scratch.write("a.tif", "");
    scratch.write("a.lbl", "^IMAGE = \"A.IMG\"\n");
    server.takes_ranges = GENERATE(true, false);
    CHECK_THROWS_WITH(fetch({"a.tif"}),
                      fmt::format("cannot download {}/a.tif: the file is empty", server.address()));
    server.length_error = 20'000'000;
    CHECK(mentions(refusal([&] { fetch({"a.lbl"}); }), "limit of 16 MB"));
    scratch.write("a.tif", "II*");
    server.length_error = 1'000'000'000'000;
    CHECK(mentions(refusal([&] { fetch({"a.tif"}); }), "limit of 200000 MB"));
    CHECK(server.requests == 3);

    Config config = load_config({.dems = {"http://127.0.0.1:99999/a.tif"}});
    CHECK(mentions(refusal([&] { download_urls(config, {}); }), "is not an address"));
}

TEST_CASE_METHOD(Web, "A download can be interrupted while it waits for a busy server") {
    server.busy_replies = 100;
    const auto once_asked = [&] {
        if (server.requests > 0) throw InputError("stop");
    };
    CHECK(refusal([&] { run_watched(1, [&] { fetch({"a.tif"}); }, once_asked); }) == "stop");
    // Left alone, it would ask four times.
    CHECK(server.requests < 4);
}

}  // namespace moonsite::testing
