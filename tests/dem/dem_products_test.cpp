// The files and labels that the missions publish.
#include <fstream>

#include "moonsite/dem/heights.h"
#include "moonsite/geo/skyline.h"
#include "moonsite/site/site.h"
#include "moonsite/verify/statistics/fidelity.h"
#include "support/rasters.h"
#include "support/support.h"

namespace moonsite::testing {
namespace {

struct Reader {
    explicit Reader(const std::string& option)
        : tiles(Tiles::open(load_config({.dems = {option}}).dems, {})) {}

    std::vector<Tiles> tiles;
    const Georeference& georeference = tiles.at(0).georeference();
    Heights heights{tiles.at(0)};

    dvec2 pixel_at(Place place) const {
        return georeference.pixels_of(std::array{direction_of(place)}, georeference.size().x / 2.0)[0];
    }
};

/// Writes a few rows of `value` at `row` of a raw image, leaving the rest of the file as a hole full of
/// zeros.
template <class T>
void write_pixels(const fs::path& file, std::size_t offset, ivec2 size, int row, T background, T value) {
    if (!fs::exists(file)) write_file(file, {});
    fs::resize_file(file, offset + sizeof(T) * size.x * size.y);
    std::fstream stream(file, std::ios::in | std::ios::out | std::ios::binary);
    for (const auto& [y, fill] : {std::pair{size.y - 1, background}, std::pair{row, value}}) {
        const std::vector<T> line(size.x, fill);
        stream.seekp(static_cast<std::streamoff>(offset + sizeof(T) * size.x * y));
        stream.write(reinterpret_cast<const char*>(line.data()),
                     static_cast<std::streamsize>(sizeof(T) * size.x));
    }
}

std::string for_shell(const fs::path& path) {
    return "'" + path.string() + "'";
}

}  // namespace

TEST_CASE("Each published DEM is read to its known facts") {
    const fs::path data = reference_data();
    if (data.empty()) return;
    const std::map<std::string, std::string> options{
        {"LDEM_4.JP2", ",scale=0.5"},
        {"ldem_4_km_no_georef.tif", ",scale=1000,west_deg=-180,east_deg=180,south_deg=-90,north_deg=90"},
        {"lola_kepler_half_metres.tif", ",scale=0.5"}};
    for (const Row& row : read_table(data / "dem/expected.csv")) {
        const std::string name = row.text.at("file");
        CAPTURE(name);
        Reader reader((data / "dem" / name).string() + (options.contains(name) ? options.at(name) : ""));
        const ivec2 size = reader.georeference.size();
        CHECK(size == ivec2(row["columns"], row["rows"]));
        CHECK(mentions(reader.heights.description(), "band " + row.text.at("band")));
        CHECK(degrees(angle_between(direction_of(reader.georeference.centre()),
                                    direction_of({row["centre_lat_deg"], row["centre_lon_east_deg"]}))) <
              1e-4);
        CHECK(glm::distance(reader.pixel_at({row["probe_lat_deg"], row["probe_lon_east_deg"]}),
                            dvec2(row["probe_col"], row["probe_row"]) + 0.5) < 0.02);
        const Raster<float> heights = reader.heights.read({0, 0, size.x, size.y}, 1, 0);
        CHECK(heights.at(round_int(row["probe_col"]), round_int(row["probe_row"])) ==
              Approx(row["probe_height_m"]).epsilon(0).margin(0.002));
        CHECK(reader.heights.lowest_m() == Approx(row["min_height_m"]).epsilon(0).margin(0.002));
        CHECK(reader.heights.highest_m() == Approx(row["max_height_m"]).epsilon(0).margin(0.002));
    }
    CHECK(Reader(data / "dem/LDEM_4.IMG").heights.highest_m() < 11000);
    CHECK(mentions(refusal([&] { Reader(data / "dem/LDEM_4.JP2"); }), "scale=0.5"));
    CHECK(mentions(refusal([&] { Reader(data / "dem/ldem_4_km_no_georef.tif"); }), "west_deg"));
    CHECK(!refusal([&] { Reader(data / "photometry/nac_image_M139939938LE.tif"); }).empty());
}

TEST_CASE("Each published label, at full size, lands on its bounding coordinates in metres") {
    const fs::path data = reference_data();
    if (data.empty()) return;
    const Scratch scratch;
    const auto copy = [&](const std::string& label, const std::string& as) {
        return scratch.write(as, read_text(data / "labels" / label));
    };
    const auto lands = [](const fs::path& file, Place north_west, Place south_east, double height_m) {
        CAPTURE(file);
        Reader reader(file);
        const dvec2 size = reader.georeference.size();
        CHECK(glm::length(reader.pixel_at(north_west)) < 1.5);
        CHECK(glm::distance(reader.pixel_at(south_east), size) < 1.5);
        CHECK(reader.heights.read({5, 7, 1, 1}, 1, 0).at(5, 7) == Approx(height_m));
    };
    write_pixels(scratch / "NAC_DTM_APOLLO11.TIF", 112495, {2111, 13978}, 7, -1900.0F, -1925.5F);
    lands(copy("NAC_DTM_APOLLO11.LBL", "a11.LBL"), {1.2365388, 23.3722758}, {0.314609, 23.5115296}, -1925.5);

    write_pixels(copy("NAC_DTM_APOLLO17_E203N0308.IMG.lbl", "a17.IMG"), 39940, {9985, 11600}, 7, -2600.0F,
                 -2625.0F);
    lands(scratch / "a17.IMG", {21.30330227, 29.90575346}, {19.39074976, 31.65760468}, -2625);
    write_pixels(scratch / "a17.IMG", 39940, {9985, 11600}, 7, -2600.0F, std::bit_cast<float>(0xff7ffffeU));
    CHECK(std::isnan(Reader(scratch / "a17.IMG").heights.read({5, 7, 1, 1}, 1, 0).at(5, 7)));

    const std::string sldem = "SLDEM2015_512_00N_30N_000_045_FLOAT";
    copy(sldem + ".LBL", sldem + ".LBL");
    write_pixels(scratch / (sldem + ".IMG"), 0, {23040, 15360}, 7, -2.0F, 1.25F);
    lands(scratch / (sldem + ".IMG"), {30, 0}, {0, 45}, 1250);

    write_pixels<std::int16_t>(scratch / "LDEM_16.IMG", 0, {5760, 2880}, 7, -9000, 301);
    lands(copy("LDEM_16.LBL", "LDEM_16.LBL"), {90, 0.01}, {-90, 359.99}, 150.5);

    write_pixels<std::int16_t>(scratch / "LDEM_875S_10M.IMG", 0, {15168, 15168}, 7, -9000, 301);
    Reader polar(copy("ldem_875s_10m.lbl", "ldem_875s_10m.lbl"));
    CHECK(glm::distance(polar.pixel_at({-87.5, 90}), dvec2(15168, 7584)) < 2.5);
    CHECK(polar.heights.read({5, 7, 1, 1}, 1, 0).at(5, 7) == 150.5);

    const std::string ortho = "NAC_DTM_APOLLO11_M150361817_50CM";
    write_pixels<std::int16_t>(scratch / (ortho + ".IMG"), 16880, {8440, 55908}, 7, 1, 1);
    CHECK(mentions(refusal([&] { Reader(copy(ortho + ".xml", ortho + ".xml")); }),
                   ortho + ".xml contradicts itself"));

    fs::resize_file(scratch / "LDEM_16.IMG", 20'000'000);
    CHECK(mentions(refusal([&] { Reader(scratch / "LDEM_16.LBL"); }), "LDEM_16.LBL"));
}

TEST_CASE("A lost scale is caught beside a global DEM, and steep ground is quantised finely enough") {
    const fs::path data = reference_data();
    if (data.empty()) return;
    const Scratch scratch;
    const std::string kepler = data / "dem/lola_kepler_half_metres.tif";
    CHECK(mentions(refusal([&] { make_site({.dems = {kepler, data / "dem/LDEM_4.LBL"}}, scratch / "site"); }),
                   "lost its scale"));
    CHECK(run(scratch, "gen-terrain --site 8.12,-38.42 --dem " + for_shell(kepler) + ",scale=0.5 --dem " +
                           for_shell(data / "dem/LDEM_4.LBL") + " && stats-check")
              .status == 0);
    CHECK(check_quantisation(
              Site(make_site({.dems = {data / "dem/lola_5m_slope_2km.tif"}}, scratch / "site")).atlas())
              .status() == "pass");
}

TEST_CASE("With a global DEM, the far horizon and the globe are real") {
    const fs::path data = reference_data();
    if (data.empty()) return;
    const Scratch scratch;
    const Site site(
        make_site({.settings = {"relief.rms_at_1m_m=0", "craters.equilibrium=0", "levels.quality=0.5"},
                   .dems = {data / "dem/nac_stereo_asp_1m.tif", data / "dem/LDEM_4.LBL"}},
                  scratch / "site"));
    const SiteFrame frame = site.frame();
    const Atlas atlas = site.atlas();

    // Straight from the file: a quarter-degree grid of half-metres, by cubic convolution. First each row is
    // blurred until its pixels are as wide as they are long.
    const Raster<double> slivers = pixels_of(*open_raster(data / "dem/LDEM_4.LBL"));
    Raster<double> lola({0, 660, 1440, 60});
    for_each_texel(lola.window(), [&](int x, int y) {
        const double reach = 0.8 * std::tan(radians((y + 0.5) / 4 - 90));
        dvec2 sum(0);
        for (int i = -floor_int(reach); i <= reach; ++i)
            sum += (reach - std::abs(i)) * dvec2(slivers.at((x + i + 1440) % 1440, y), 1);
        lola.at(x, y) = sum.x / sum.y;
    });
    const auto lola_m = [&](dvec2 map) {
        const Place place = place_of(frame.direction(map));
        const dvec2 index = dvec2(place.longitude_deg + 360, 90 - place.latitude_deg) * 4.0 - 0.5;
        const auto kernel = [](double x) {
            return x < 1 ? 1 + x * x * (1.5 * x - 2.5) : 2 + x * (-4 + x * (2.5 - 0.5 * x));
        };
        double sum = 0;
        for_each_texel({floor_int(index.x) - 1, floor_int(index.y) - 1, 4, 4}, [&](int x, int y) {
            sum += (y < 720 ? lola.at(x % 1440, y) : lola.at((x + 720) % 1440, 1439 - y)) *
                   kernel(std::abs(x - index.x)) * kernel(std::abs(y - index.y));
        });
        return sum / 2 - frame.origin_height_m();
    };
    const auto beyond_15_km = [&](const std::function<double(dvec2)>& height) {
        const HeightField far = [&](dvec2 p) {
            return glm::length(p) > 150e3
                       ? std::nullopt
                       : std::optional(GroundPoint{glm::length(p) < 15e3 ? -1e5 : height(p), 1});
        };
        return trace_skyline(frame, far, {0, 0, 1.5}).elevations_deg;
    };
    const std::vector<double> ours = beyond_15_km([&](dvec2 p) { return atlas.height_m(p).value_or(1e5); });
    const std::vector<double> direct = beyond_15_km(lola_m);
    double worst = 0;
    double worst_if_turned = 0;
    for (std::size_t i = 0; i < 360; ++i) {
        worst = std::max(worst, std::abs(ours[i] - direct[i]));
        worst_if_turned = std::max(worst_if_turned, std::abs(ours[(i + 3) % 360] - direct[i]));
    }
    CHECK(worst < 0.1);
    CHECK(worst_if_turned > 0.1);

    const Terrain terrain = site.terrain();
    CHECK(terrain.dems().at(0).globe_height_m({5.375, -158.625}) > 9000);
    CHECK(terrain.dems().at(0).globe_height_m({0.67409, 23.47298}) == Approx(-1921.5).margin(30));
}

}  // namespace moonsite::testing
