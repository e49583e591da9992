// The globe and the site as one function.
#include <fmt/ranges.h>

#include "moonsite/config/places.h"
#include "moonsite/gpu/globe_map.h"
#include "moonsite/verify/statistics/statistics.h"
#include "support/stage.h"

namespace moonsite::testing {
namespace {

/// From 600 km above the site, the least contrast of any ring 25 km wide, out to 450 km, over the usual.
/// Contrast is a pixel's difference from those two pixels away, over the brightness. A mare has a third of
/// the highlands', so what is usual is the rings' median for each kind of ground, under about the site's Sun.
double blankest_ring(Stage& stage) {
    constexpr int side = 400;
    constexpr double focal_px = 270;
    constexpr std::size_t ring_count = 18;
    constexpr double fewest_pixels = 150;
    const Scene scene = seen_from(stage.viewer.scene("T01"), {0, 0, 600e3}, {1, 0, 0, 0, -1, 0, 0, 0, -1});
    const DrawnFrame shot = stage.shoot(scene, ivec2(side), Lens{dvec2(focal_px), dvec2(side - 1) / 2.0});
    const Grid grid{4096};
    const Raster<float> albedo =
        stage.terrain.geography().albedo(grid, grid.covering(Bounds::around({0, 0}, 460e3)));
    const double between_kinds = 0.75 / (is_on_mare(stage.site.config()) ? mare_albedo : 1);

    struct Ring {
        Mean difference;
        Mean brightness;
    };
    std::array<std::array<Ring, ring_count>, 2> kinds{};
    for_each_texel(Window{0, 0, side, side}.grown(-2), [&](int x, int y) {
        const dvec3 point = shot.point(x, y);
        const auto number = static_cast<std::size_t>(glm::length(dvec2(point)) / 25e3);
        const double sunward_m = glm::dot(dvec2(point), glm::normalize(dvec2(shot.sun)));
        if (number >= ring_count || sunward_m < -25e3 || sunward_m > 100e3) return;
        const ivec2 texel(glm::floor(dvec2(point) / grid.texel_m));
        Ring& ring = kinds.at(albedo.at(texel.x, texel.y) > between_kinds ? 1 : 0).at(number);
        const double round =
            (shot.green(x - 2, y) + shot.green(x + 2, y) + shot.green(x, y - 2) + shot.green(x, y + 2)) / 4;
        ring.difference.add(std::abs(shot.green(x, y) - round));
        ring.brightness.add(shot.green(x, y));
    });

    const auto contrast = [](const Ring& ring) { return ring.difference.value() / ring.brightness.value(); };
    std::array<dvec2, ring_count> sums{};
    for (const auto& rings : kinds) {
        std::vector<double> contrasts;
        for (const Ring& ring : rings) {
            if (ring.brightness.count >= fewest_pixels) contrasts.push_back(contrast(ring));
        }
        for (std::size_t i = 0; i < ring_count && !contrasts.empty(); ++i) {
            const double pixels = rings.at(i).brightness.count;
            if (pixels > 0) sums.at(i) += pixels * dvec2(contrast(rings.at(i)) / median(contrasts), 1);
        }
    }
    std::array<double, ring_count> ratios{};
    std::ranges::transform(sums, ratios.begin(), [](dvec2 sum) { return sum.y > 0 ? sum.x / sum.y : 0; });
    fmt::print("Contrast over the usual, outward: {:.2f}\n", fmt::join(ratios, " "));
    return std::ranges::min(ratios);
}

double albedo_at(const Terrain& terrain, Place place) {
    const Grid grid{2048};
    const dvec2 position = terrain.frame().map_position(direction_of(place));
    const Window texel = grid.covering(Bounds::around(position, 1));
    return terrain.sample(grid, texel, {.soil_albedo = true}).soil_albedo.at(texel.x, texel.y);
}

}  // namespace

TEST_CASE("From 600 km, no ring round the site has under half the usual contrast") {
    FreshStage stage(GENERATE("mare", "south_pole"), {"levels.quality=0.5", "finest_texel_m=1"});
    CHECK(blankest_ring(stage) > 0.5);
}

TEST_CASE("From 600 km, a site that fades toward its edge leaves a blank ring") {
    const Scratch scratch;
    const Site site(make_site({.preset = "highland", .settings = {"levels.quality=0.5", "finest_texel_m=1"}},
                              scratch / "site"));
    Stage stage(site, edited(audit_bundle(site), "site_fs.glsl", "if (GLOBE_IS_MAPPED) return 1.0;", ""));
    CHECK(blankest_ring(stage) < 0.5);
}

TEST_CASE("The site's edge leaves no black pixel on the full Moon") {
    const Scratch scratch;
    const Site site(make_site({.settings = {"levels.quality=0.5", "finest_texel_m=1"}}, scratch / "site"));
    const auto black_pixels = [&](const Bundle& bundle) {
        Stage stage(site, bundle);
        const DrawnFrame shot = stage.shoot(stage.viewer.scene("T12"), {1280, 720});
        const auto is_bright = [&](int x, int y) { return shot.green(x, y) > 0.05; };
        int count = 0;
        for_each_texel(Window{0, 0, 1280, 720}.grown(-20), [&](int x, int y) {
            const bool is_inside =
                is_bright(x - 20, y) && is_bright(x + 20, y) && is_bright(x, y - 20) && is_bright(x, y + 20);
            count += is_inside && shot.green(x, y) < 0.02 ? 1 : 0;
        });
        return count;
    };
    CHECK(black_pixels(audit_bundle(site)) == 0);
    CHECK(black_pixels(edited(audit_bundle(site), "site_fs.glsl", "hit.hitDepth", "0.0")) > 0);
}

TEST_CASE("The Moon's maria and named craters run through the site's ground") {
    const Terrain terrain(load_config({}));
    CHECK(albedo_at(terrain, {8, 28}) == Approx(1).margin(0.15));
    CHECK(albedo_at(terrain, {-8, 17}) > 1.6);
    CHECK(albedo_at(Terrain(load_config({.preset = "highland"})), {3, 25}) < 0.65);
    CHECK(albedo_at(Terrain(load_config({.settings = {"globe.through_site=false"}})), {-8, 17}) ==
          Approx(1).margin(0.1));

    // Theophilus is 99 km wide, and 380 km from Apollo 11.
    const dvec2 centre = terrain.frame().map_position(direction_of(find_place("Theophilus")));
    const Grid grid{1024};
    const Raster<double> heights =
        terrain.sample(grid, grid.covering(Bounds::around(centre, 60e3)), {.ground = true}).ground;
    Mean depth_m;
    for (int azimuth = 0; azimuth < 360; azimuth += 10) {
        const auto at = [&](double radius_m) {
            return bilinear(grid.index(centre + radius_m * dvec2(bearing(azimuth, 0))),
                            [&](int x, int y) { return heights.at(x, y); });
        };
        depth_m.add(at(49e3) - at(20e3));
    }
    CHECK(depth_m.value() > 2000);
}

TEST_CASE("The globe draws the terrain's large craters in the same places") {
    const Terrain terrain(load_config({.preset = GENERATE("mare", "south_pole")}));
    const Graticule lattice(512);
    const GlobeFeatures with = globe_features(terrain.config(), lattice);
    const GlobeFeatures without = globe_features(terrain.config(), lattice, false);
    Mean dug;
    terrain.craters().for_each(Bounds::around({0, 0}, 700e3), 30e3, [&](const Crater& crater) {
        if (glm::length(crater.position) < max_reach_m || crater.age_myr > 3900) return;
        const dvec2 index = lattice.index(terrain.frame().direction(crater.position));
        dug.add(lattice.at(without.heights_m, index) - lattice.at(with.heights_m, index) >
                        0.25 * crater.depth_m
                    ? 1
                    : 0);
    });
    CHECK(dug.count > 10);
    CHECK(dug.value() > 0.85);
}

TEST_CASE("Near the site the ground follows the site's laws, whatever the map says of the place") {
    const std::string place = GENERATE("Tycho", "Mare Imbrium", "North Pole");
    const std::string preset = GENERATE("mare", "highland");
    Config config = load_config({.preset = preset, .settings = {"site=" + place}});
    const Terrain joined(config);
    config.globe.through_site = false;
    const Terrain alone(config);
    const Grid grid{256};
    const Window window = grid.covering(Bounds::around({0, 0}, 0.5 * home_m));
    const Sample a = joined.sample(grid, window, {.ground = true});
    const Sample b = alone.sample(grid, window, {.ground = true});
    double steepest = 0;
    for_each_texel(window.grown(-1), [&](int x, int y) {
        const auto change = [&](int i, int j) { return a.ground.at(i, j) - b.ground.at(i, j); };
        steepest =
            std::max(steepest, std::hypot(change(x + 1, y) - change(x, y), change(x, y + 1) - change(x, y)) /
                                   grid.texel_m);
    });
    CHECK(degrees(steepest) < 0.1);
}

TEST_CASE("Ground that is asked to be flat stays flat under the globe") {
    const Terrain terrain(load_config({.settings = {"relief.rms_at_1m_m=0", "craters.equilibrium=0"}}));
    const Grid grid{8192};
    const Raster<double> heights =
        terrain.sample(grid, grid.covering(Bounds::around({0, 0}, max_reach_m)), {.ground = true}).ground;
    double furthest_m = 0;
    for_each_texel(heights.window(),
                   [&](int x, int y) { furthest_m = std::max(furthest_m, std::abs(heights.at(x, y))); });
    CHECK(furthest_m == 0);
}

}  // namespace moonsite::testing
