#include "hills.h"
#include "moonsite/gpu/globe_map.h"

namespace moonsite::testing {
namespace {

ConfigSources site_with_mosaics(const std::string& mosaics) {
    ConfigSources sources = bare_site({}, apollo_17);
    sources.settings = small_site({"finest_texel_m=1", "albedo.mosaics=[" + mosaics + "]"}).settings;
    return sources;
}

/// The mean and the standard deviation over 100 m.
std::pair<double, double> soil_round(const Terrain& terrain, dvec2 centre) {
    const Grid grid{1};
    const Raster<float> albedo =
        terrain.sample(grid, grid.covering(Bounds::around(centre, 50)), {.soil_albedo = true}).soil_albedo;
    double sum = 0;
    double squares = 0;
    for_each_texel(albedo.window(), [&](int x, int y) {
        sum += albedo.at(x, y) / 1e4;
        squares += square(albedo.at(x, y)) / 1e4;
    });
    return {sum, std::sqrt(std::max(squares - square(sum), 0.0))};
}

}  // namespace

TEST_CASE("A local mosaic sets the soil's albedo, with detail below its pixel, and the site keeps it") {
    const Scratch scratch;
    const SiteFrame frame(apollo_17);
    const auto raster =
        draw_raster(equirectangular, apollo_17, {200, 200}, {20, -20}, [&](const dvec3& direction) {
            const dvec2 p = frame.map_position(direction);
            return p.x < -1500 ? 0 : (p.x > 600 && p.y > 0 ? 0.12 : 0.08);
        });
    const fs::path file = save_raster(*raster, scratch / "albedo.tif");
    const fs::path site = make_site(site_with_mosaics(file), scratch / "site");
    fs::remove(file);
    const Terrain terrain = Site(site).terrain();
    CHECK(soil_round(terrain, {0, 0}).first == Approx(1).margin(0.02));
    CHECK(soil_round(terrain, {0, 0}).second > 0.005);
    CHECK(soil_round(terrain, {1000, 500}).first == Approx(1.5).margin(0.03));
    CHECK(soil_round(terrain, {1000, -500}).first == Approx(1).margin(0.02));
    CHECK(soil_round(terrain, {-1800, 0}).first == Approx(1).margin(0.15));  // a black border is a hole
    CHECK(contents_of(site) == contents_of(make_site({.file = site / "site.yaml"}, scratch / "again")));

    const fs::path dem = save_raster(*local_raster(hills), scratch / "dem.tif");
    CHECK(mentions(refusal([&] { make_site(site_with_mosaics(dem), scratch / "site"); }), "--dem"));
}

TEST_CASE("A plain picture of the whole Moon is laid over the globe, in linear light") {
    const Scratch scratch;
    const auto picture = [&](double middle_deg, double highland_code = 137) {
        const auto raster = draw_raster("+proj=longlat", {0, middle_deg}, {360, 180}, {1, -1},
                                        [&](const dvec3& d) { return d.x > 0.3 ? 100 : highland_code; });
        const fs::path file = save_raster(*raster, scratch / "moon.png", "-of PNG -ot Byte -b 1 -b 1 -b 1");
        fs::remove(file.string() + ".aux.xml");
        return file;
    };
    const Terrain terrain = Site(make_site(site_with_mosaics(picture(0)), scratch / "site")).terrain();
    const Graticule lattice(128);
    const GlobeFeatures moon = whole_moon(terrain, lattice, 1000);
    const auto at = [&](Place place) { return lattice.at(moon.albedo, lattice.index(direction_of(place))); };
    CHECK(at({-10, -20}) == Approx(1).margin(0.01));
    CHECK(at({10, 170}) == Approx(0.2502 / 0.1274).margin(0.01));  // sRGB's 137 and 100
    CHECK(at(apollo_17) == Approx(1).margin(0.02));

    const Terrain stretched =
        Site(make_site(site_with_mosaics(picture(0, 220)), scratch / "stretched")).terrain();
    CHECK(stretched.soil_albedo().mosaics().at(0).on_globe({10, 170}) ==
          Approx(1 / mare_albedo).margin(0.01));

    CHECK(mentions(refusal([&] { make_site(site_with_mosaics(picture(180)), scratch / "site"); }),
                   "west_deg=0,east_deg=360"));
}

}  // namespace moonsite::testing
