// Every download here is from a server on loopback, and every run has it as its mirror.
#include "moonsite/config/places.h"
#include "moonsite/config/public_maps.h"
#include "moonsite/core/text.h"
#include "moonsite/site/site.h"
#include "server.h"
#include "support/rasters.h"
#include "support/support.h"

namespace moonsite::testing {
namespace {

/// Hills 9 km across, which tell a shift of a few metres.
double hills_m(const dvec3& direction) {
    const dvec3 phase = 1200.0 * direction;
    return -1500 + 150 * (std::sin(phase.x) + std::sin(phase.y) + std::sin(phase.z));
}

struct Archive {
    Scratch scratch;
    Server server{scratch / "web"};

    /// Where the server keeps the file of a real address.
    fs::path file_for(const std::string& address) const {
        fs::path file = mirrored(address, (scratch / "web").string());
        fs::create_directories(file.parent_path());
        return file;
    }

    Outcome generate(const std::string& options) const {
        return run(scratch,
                   fmt::format("XDG_CACHE_HOME=$PWD/cache no_proxy='*' gen-terrain {} --set finest_texel_m=1 "
                               "--set download_mirror={} {}",
                               small_site_options, server.address(), options));
    }

    /// Of the site's DEM at a point, less the hills.
    double error_m(dvec2 point, double texel_m) const {
        const Terrain terrain = Site(scratch / "output/site").terrain();
        const Grid grid{texel_m};
        const ivec2 at(glm::floor(point / texel_m));
        return terrain.sample(grid, {at.x, at.y, 1, 1}, {.ground = true}).ground.at(at.x, at.y) -
               hills_m(terrain.frame().direction(grid.centre(at.x, at.y)));
    }

    /// The files that the cache offers as whole.
    int whole_files() const {
        int count = 0;
        for (const auto& entry : fs::recursive_directory_iterator(scratch / "cache"))
            count += entry.is_symlink() ? 1 : 0;
        return count;
    }
};

/// One DEM of 1 MB.
struct OneDem : Archive {
    fs::path file =
        save_raster(*draw_raster("+proj=eqc", {10, 20}, {500, 500}, {20, -20}, hills_m), file_for("//a.tif"));
    std::string url = server.address() + "/a.tif";
    std::int64_t length = static_cast<std::int64_t>(fs::file_size(file));

    /// Makes a site of the URL, and holds it to that of the file.
    void expect_the_site(const std::string& address) const {
        const Outcome outcome = generate("--dem " + address);
        INFO(outcome.err);
        REQUIRE(outcome.status == 0);
        REQUIRE(generate("--dem web/a.tif --out local").status == 0);
        CHECK(contents_of(scratch / "output/site") == contents_of(scratch / "local"));
    }

    void expect_failure(const std::string& address, std::string_view cause) const {
        const Outcome outcome = generate("--dem " + address);
        INFO(outcome.err);
        CHECK(outcome.status == 3);
        CHECK(mentions(outcome.err, "cannot download " + address));
        CHECK(mentions(outcome.err, cause));
        CHECK(!fs::exists(scratch / "output/site"));
        CHECK(whole_files() == 0);
    }
};

/// The pixels that a label describes: zeros, but for hills in the rows and columns of `filled`.
void write_pixels(const fs::path& label, std::size_t length, const Window& filled, double scale) {
    const fs::path data = fs::path(label).replace_extension(".img");
    write_file(data, {});
    fs::resize_file(data, length);
    const GDALDatasetUniquePtr dataset = open_raster(label);
    const GDALDataType type = dataset->GetRasterBand(1)->GetRasterDataType();
    const int columns = dataset->GetRasterXSize();
    const int size = GDALGetDataTypeSizeBytes(type);
    // From the label's bounds, and not from its projection, which is what is tested.
    const std::string text = read_text(label);
    const auto value = [&](const char* key) {
        return std::stod(text.substr(text.find('=', text.find(key)) + 1));
    };
    const double step_deg = (value("EASTERNMOST_LONGITUDE") - value("WESTERNMOST_LONGITUDE")) / columns;
    const Place corner{value("MAXIMUM_LATITUDE"), value("WESTERNMOST_LONGITUDE")};

    const RandomAccessFile file(data);
    Bytes row(static_cast<std::size_t>(size) * columns);
    for (int y = filled.y; y < filled.y_end(); ++y) {
        for (int x = filled.x; x < filled.x_end(); ++x) {
            const double stored = hills_m(direction_of({corner.latitude_deg - (y + 0.5) * step_deg,
                                                        corner.longitude_deg + (x + 0.5) * step_deg})) /
                                  scale;
            GDALCopyWords(&stored, GDT_Float64, 0,
                          &row[static_cast<std::size_t>((x + columns) % columns) * size], type, 0, 1);
        }
        file.write(y * std::ssize(row), row);
    }
}

/// A PDS3 label in the manner of LOLA's, of a global grid in half-metres.
std::string global_label(const std::string& data_name, int per_degree) {
    return fmt::format(
        "PDS_VERSION_ID = PDS3\nRECORD_BYTES = {2}\n^IMAGE = \"{0}\"\nOBJECT = IMAGE\nLINES = "
        "{3}\nLINE_SAMPLES = {4}\n"
        "SAMPLE_TYPE = LSB_INTEGER\nSAMPLE_BITS = 16\nUNIT = METER\nSCALING_FACTOR = 0.5\nOFFSET = 1737400.\n"
        "END_OBJECT = IMAGE\nOBJECT = IMAGE_MAP_PROJECTION\nMAP_PROJECTION_TYPE = \"SIMPLE CYLINDRICAL\"\n"
        "A_AXIS_RADIUS = 1737.4 <km>\nB_AXIS_RADIUS = 1737.4 <km>\nC_AXIS_RADIUS = 1737.4 <km>\n"
        "CENTER_LATITUDE = 0\nCENTER_LONGITUDE = 180\nMAP_SCALE = {1} <km/pix>\nMAXIMUM_LATITUDE = 90\n"
        "MINIMUM_LATITUDE = -90\nWESTERNMOST_LONGITUDE = 0\nEASTERNMOST_LONGITUDE = 360\n"
        "LINE_PROJECTION_OFFSET = {5}\nSAMPLE_PROJECTION_OFFSET = {6}\nEND_OBJECT = "
        "IMAGE_MAP_PROJECTION\nEND\n",
        data_name, radians(moon_radius_m / 1000) / per_degree, 720 * per_degree, 180 * per_degree,
        360 * per_degree, 90 * per_degree - 0.5, 180 * per_degree - 0.5);
}

void write_global_grid(const fs::path& label, int per_degree, const Window& filled) {
    write_file(label, {bytes_of(global_label(label.stem().string() + ".IMG", per_degree))});
    write_pixels(label, std::size_t{2} * 360 * 180 * per_degree * per_degree, filled, 0.5);
}

/// The global grid and the polar ones after it, in small.
void stock_polar_grids(const Archive& archive, std::span<const RemoteRaster> rasters) {
    write_global_grid(archive.file_for(rasters[0].address), 1, {0, 0, 360, 180});
    for (std::size_t i = 1; i < rasters.size(); ++i) {
        const fs::path label = archive.file_for(rasters[i].address);
        const double pixel_m = std::array{4000, 1000, 400, 250}.at(i - 1);
        const auto in_half_metres = [](const dvec3& direction) { return 2 * hills_m(direction); };
        save_raster(
            *draw_raster("+proj=stere +lat_0=-90", {-90, 0}, {200, 200}, {pixel_m, -pixel_m}, in_half_metres),
            fs::path(label).replace_extension(".tif"));
        write_file(label, {bytes_of(fmt::format("^IMAGE = \"{}.TIF\"\n", label.stem().string()))});
    }
}

std::vector<std::string> files_for(std::string_view place) {
    std::vector<std::string> names;
    for (const RemoteRaster& raster : public_dems_for(find_place(place), 0))
        names.push_back(fs::path(raster.address).stem());
    return names;
}

}  // namespace

TEST_CASE("The catalogue gives each place its DEMs") {
    using Names = std::vector<std::string>;
    CHECK(files_for("Shackleton") ==
          Names{"ldem_16", "ldem_60s_240m", "ldem_60s_60m", "ldem_80s_20m", "ldem_875s_10m"});
    CHECK(files_for("Connecting Ridge").back() == "Site01_final_adj_5mpp_surf");
    CHECK(files_for("Apollo 11") == Names{"ldem_16", "ldem_64", "sldem2015_512_00n_30n_000_045_float",
                                          "sldem2015_512_30s_00s_000_045_float", "NAC_DTM_APOLLO11"});
    CHECK(files_for("0,0").size() == 6);
    CHECK(files_for("North Pole").back() == "ldem_80n_20m");
    for (const int mission : {12, 14, 15, 16})
        CHECK(files_for(fmt::format("Apollo {}", mission)).back() ==
              fmt::format("NAC_DTM_APOLLO{}", mission));
    CHECK(public_dem_for({10, 20}, 1e5, 100) == "SLDEM2015 (59 m)");
    CHECK(public_dem_for({-89, 0}, 1e5, 1) == "LOLA's polar grid (20 m)");
    CHECK(mentions(refusal([] { load_config({.dems = {"auto,scale=2"}}); }), "leave out scale"));
}

TEST_CASE_METHOD(OneDem, "A DEM by URL gives the site that its file does, and then needs no network") {
    const std::string moved = server.address() + "/moved/a.tif?key=1";
    CHECK(generate("--dem " + moved).out.starts_with("Download 0.7 MB into "));
    CHECK(server.bytes_sent == length);
    const int requests = server.requests;
    expect_the_site(moved);
    CHECK(server.requests == requests);
    CHECK(whole_files() == 1);
}

TEST_CASE_METHOD(OneDem, "A download survives cut connections, a busy server, and one without ranges") {
    SECTION("cut") {
        server.cut_after = 100'000;
        expect_the_site(url);
        CHECK(server.bytes_sent == length);
    }
    SECTION("busy") {
        server.busy_replies = 2;
        expect_the_site(url);
    }
    SECTION("no ranges") {
        server.takes_ranges = false;
        expect_the_site(url);
    }
}

TEST_CASE_METHOD(OneDem, "A download that fails is status 3, and the next run resumes it") {
    server.bytes_left = 600'000;
    expect_failure(url, "kept for the next run");
    server.bytes_left = Server::unlimited;
    SECTION("of the same file") {
        expect_the_site(url);
        CHECK(server.bytes_sent == length);
    }
    SECTION("unless the file has changed") {
        const auto higher = [](const dvec3& direction) { return hills_m(direction) + 70; };
        save_raster(*draw_raster("+proj=eqc", {10, 20}, {500, 500}, {20, -20}, higher), file);
        expect_the_site(url);
    }
}

TEST_CASE_METHOD(OneDem, "Nothing short, missing or strange is taken for a DEM") {
    SECTION("404") {
        expect_failure(server.address() + "/b.tif", "404");
    }
    SECTION("503") {
        server.busy_replies = 100;
        expect_failure(url, "503");
    }
    SECTION("a length that is too long") {
        server.length_error = 1000;
        server.takes_ranges = GENERATE(true, false);
        expect_failure(url, "");
    }
    SECTION("a length that is too short") {
        server.length_error = -1000;
        expect_failure(url, "shorter than its own header says");
    }
    SECTION("no length") {
        server.takes_ranges = server.states_length = false;
        expect_failure(url, "how long");
    }
    SECTION("a page") {
        scratch.write("web/page.tif", "<html>Please log in</html>");
        expect_failure(server.address() + "/page.tif", "not a raster");
    }
    server.busy_replies = 0;
    server.length_error = 0;
    server.states_length = true;
    expect_the_site(url);
}

TEST_CASE_METHOD(Archive, "A PDS product by URL brings its label or its data") {
    write_global_grid(file_for("//grid.lbl"), 1, {0, 0, 360, 180});
    const std::string extension = GENERATE(".lbl", ".img");
    const Outcome outcome =
        generate(fmt::format("--site 10,20 --dem {}/grid{}", server.address(), extension));
    INFO(outcome.err);
    CHECK(mentions(outcome.out, "360 x 180"));
    CHECK(whole_files() == 2);
}

TEST_CASE_METHOD(Archive, "An albedo mosaic by URL or by auto gives the site that its file does") {
    const auto brightness = [](const dvec3& direction) { return 120 + 80 * direction.y; };
    const fs::path file = save_raster(*draw_raster("+proj=longlat", {0, 0}, {360, 180}, {1, -1}, brightness),
                                      file_for(public_albedo().address), "-ot Byte");
    const std::string source =
        GENERATE(true, false) ? "auto" : mirrored(public_albedo().address, server.address());
    const Outcome made = generate("--albedo " + source);
    INFO(made.err);
    REQUIRE(made.status == 0);
    CHECK(server.bytes_sent == static_cast<std::int64_t>(fs::file_size(file)));
    REQUIRE(generate("--out local --albedo " + file.string()).status == 0);
    CHECK(contents_of(scratch / "output/site") == contents_of(scratch / "local"));
}

TEST_CASE_METHOD(Archive, "auto reads only the rows round a polar place, and then works offline") {
    const std::vector<RemoteRaster> rasters = public_dems_for(find_place("Connecting Ridge"), 0);
    // The server lacks them, so there is no site.
    const Outcome missing = generate("--site 'Connecting Ridge' --dem auto");
    CHECK(missing.status == 3);
    CHECK(mentions(missing.err, mirrored(rasters[0].address, server.address())));
    CHECK(!fs::exists(scratch / "output/site"));

    stock_polar_grids(*this, std::span(rasters).first(5));
    const fs::path finest = save_raster(
        *draw_raster("+proj=stere +lat_0=-90", rasters[5].centre, {600, 2400}, {40, -40}, hills_m),
        file_for(rasters[5].address), GENERATE("", "-co TILED=YES -co BLOCKYSIZE=64 -co COMPRESS=DEFLATE"));

    const Outcome made = generate("--site 'Connecting Ridge' --dem auto,detail_below_m=0");
    INFO(made.out << made.err);
    REQUIRE(made.status == 0);
    CHECK(mentions(made.out, "Site     south_pole, seed 1, at -89.46320, -137.48960"));
    CHECK(std::abs(error_m({700, -400}, 64)) < 1);
    CHECK(std::abs(error_m({-8000, 3000}, 64)) < 1);
    CHECK(server.bytes_sent < 800'000 + static_cast<std::int64_t>(fs::file_size(finest)) / 2);
    CHECK(!mentions(read_text(scratch / "output/site/site.yaml"), "127.0.0.1"));

    const int requests = server.requests;
    REQUIRE(generate("--site 'Connecting Ridge' --dem auto,detail_below_m=0 --out again").status == 0);
    CHECK(contents_of(scratch / "again") == contents_of(scratch / "output/site"));
    CHECK(server.requests == requests);
}

TEST_CASE_METHOD(Archive, "auto reads the real labels' products at their full size, across the seam") {
    const fs::path data = reference_data();
    if (data.empty()) return;
    const std::vector<RemoteRaster> rasters = public_dems_for({10, 2}, 0);
    REQUIRE(rasters.size() == 3);
    fs::copy(data / "labels/LDEM_16.LBL", file_for(rasters[0].address));
    write_pixels(file_for(rasters[0].address), std::size_t{2} * 5760 * 2880, {-200, 1080, 480, 400}, 0.5);
    write_global_grid(file_for(rasters[1].address), 64, {-600, 4400, 1450, 1400});
    fs::copy(data / "labels/SLDEM2015_512_00N_30N_000_045_FLOAT.LBL", file_for(rasters[2].address));
    write_pixels(file_for(rasters[2].address), std::size_t{4} * 23040 * 15360, {400, 9600, 1250, 1280}, 1000);

    const Outcome made = generate("--site 10,2 --dem auto,detail_below_m=0 --set dem_stored_texels=512");
    INFO(made.out << made.err);
    REQUIRE(made.status == 0);
    fmt::print("Sent {} bytes; errors {:.2f} m and {:.2f} m\n", server.bytes_sent.load(),
               error_m({700, -400}, 64), error_m({-100'000, 3000}, 512));
    CHECK(std::abs(error_m({700, -400}, 64)) < 1);
    CHECK(std::abs(error_m({-100'000, 3000}, 512)) < 10);
    // Of 1980 MB.
    CHECK(server.bytes_sent < 200'000'000);
    const double stated_mb = std::stod(made.out.substr(std::string_view("Download").size()));
    CHECK(stated_mb == Approx(static_cast<double>(server.bytes_sent) / 1e6).margin(1));
}

TEST_CASE_METHOD(Archive, "auto reads Shackleton from the polar grid by its real label") {
    const fs::path data = reference_data();
    if (data.empty()) return;
    const std::vector<RemoteRaster> rasters = public_dems_for(find_place("Shackleton"), 0);
    stock_polar_grids(*this, std::span(rasters).first(4));
    fs::path file = file_for(rasters[4].address);
    fs::copy(data / "labels/ldem_875s_10m.lbl", file);

    // The label's map has the pole in the middle, longitude 0 up, and pixels of 10 m.
    constexpr int side = 15168;
    const RandomAccessFile pixels(file.replace_extension(".img"));
    fs::resize_file(file, std::size_t{2} * side * side);
    const Window filled{7400, 7300, 1900, 1900};
    std::vector<std::int16_t> row(filled.width);
    for (int y = filled.y; y < filled.y_end(); ++y) {
        for (int x = filled.x; x < filled.x_end(); ++x) {
            const dvec2 map = 10.0 * dvec2(x + 0.5 - side / 2.0, side / 2.0 - y - 0.5);
            const Place place{degrees(2 * std::atan(glm::length(map) / (2 * moon_radius_m))) - 90,
                              degrees(std::atan2(map.x, map.y))};
            row[x - filled.x] = static_cast<std::int16_t>(std::lround(2 * hills_m(direction_of(place))));
        }
        pixels.write(2 * (std::int64_t{y} * side + filled.x),
                     {reinterpret_cast<std::uint8_t*>(row.data()), 2 * row.size()});
    }

    const Outcome made =
        generate("--site Shackleton --dem auto,detail_below_m=0 --set dem_stored_texels=512");
    INFO(made.out << made.err);
    REQUIRE(made.status == 0);
    for (const dvec2 point : {dvec2(700, -400), dvec2(-1500, 900), dvec2(300, 2500)})
        CHECK(std::abs(error_m(point, 16)) < 0.4);
    CHECK(server.bytes_sent < static_cast<std::int64_t>(fs::file_size(file)) / 8);
}

}  // namespace moonsite::testing
