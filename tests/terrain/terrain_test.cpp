#include "moonsite/terrain/terrain.h"

#include <hwy/targets.h>

#include "moonsite/terrain/features/catalogue.h"
#include "moonsite/terrain/features/laws.h"
#include "moonsite/terrain/relief/interpolation.h"
#include "moonsite/terrain/relief/noise.h"
#include "moonsite/verify/statistics/slopes.h"
#include "moonsite/verify/statistics/statistics.h"
#include "support/support.h"

namespace moonsite::testing {
namespace {

double largest_difference(const Sample& a, const Sample& b) {
    double largest = 0;
    const Window shared = a.ground.window().clipped(b.ground.window());
    REQUIRE(!shared.empty());
    for_each_texel(shared, [&](int x, int y) {
        largest = std::max(largest, std::abs(a.height(x, y) - b.height(x, y)));
    });
    return largest;
}

const Bounds plot = Bounds::around({0, 0}, 20);

}  // namespace

TEST_CASE("The vector generator equals pcg-cpp") {
    const Key key = Key(9, Layer::relief).hashed_with(-3);
    constexpr int columns = 32;
    constexpr int rows = 100;
    std::vector<float> noise(std::size_t{columns} * rows);
    white_noise(key, -5, columns, rows, noise.data());
    int different = 0;
    for (int column = 0; column < columns; ++column) {
        const std::uint64_t bits = key.hashed_with(column - 5).bits();
        pcg32_once_insecure engine(static_cast<std::uint32_t>(bits), static_cast<std::uint32_t>(bits >> 32U));
        for (int row = 0; row < rows; ++row) {
            const std::uint32_t draw = engine();
            const std::uint32_t sum = draw % 256 + draw / 256 % 256 + draw / 65536 % 256 + draw / 16777216;
            different += noise[row * columns + column] == static_cast<float>(sum) - 510 ? 0 : 1;
        }
    }
    CHECK(different == 0);
}

TEST_CASE("Overlapping windows agree bit for bit, in any order and far from the site") {
    const Config config = load_config({.preset = GENERATE("mare", "south_pole", "ct18b1")});
    const Terrain first(config);
    const Terrain second(config);
    Random random(Key(1, Layer::relief));
    for (const Grid grid :
         {Grid{1.0 / 64}, Grid{0.01}, Grid{0.025}, Grid{0.125, {0.3, 0.7}}, Grid{0.5}, Grid{7.3}}) {
        for (const double distance_m : {0.0, -400e3}) {
            const int corner = round_int(distance_m / grid.texel_m);
            const Window inner{corner + round_int(random.uniform(0, 90)),
                               corner + round_int(random.uniform(0, 90)), 37, 201};
            const Channels channels{.ground = true, .rock_id = true, .albedo = true};
            const Sample small = first.sample(grid, inner, channels);
            const Sample large = second.sample(grid, {corner - 3, corner - 150, 300, 450}, channels);
            CHECK(largest_difference(small, large) == 0);
            int other_ids = 0;
            for_each_texel(inner, [&](int x, int y) {
                other_ids += small.rock_id.at(x, y) == large.rock_id.at(x, y) &&
                                     small.albedo.at(x, y) == large.albedo.at(x, y)
                                 ? 0
                                 : 1;
            });
            CHECK(other_ids == 0);
        }
    }
}

TEST_CASE("Another seed gives other ground, and other rocks leave the craters alone") {
    const Terrain terrain(load_config({}));
    const Terrain reseeded(load_config({.seed = "2"}));
    const Terrain rockier(load_config({.settings = {"rocks.cover=0.05"}}));
    const Window window{0, 0, 128, 128};
    CHECK(largest_difference(terrain.sample({0.5}, window, surface_channels),
                             reseeded.sample({0.5}, window, surface_channels)) > 0.5);
    CHECK(catalogue_rows(terrain, FeatureKind::craters, plot, 0) !=
          catalogue_rows(reseeded, FeatureKind::craters, plot, 0));
    CHECK(catalogue_rows(terrain, FeatureKind::craters, plot, 0) ==
          catalogue_rows(rockier, FeatureKind::craters, plot, 0));
    CHECK(catalogue_rows(terrain, FeatureKind::rocks, plot, 0) !=
          catalogue_rows(rockier, FeatureKind::rocks, plot, 0));
}

TEST_CASE("Every instruction set gives the same ground, to rounding") {
    const Config config = load_config({.preset = GENERATE("mare", "ct18b1")});
    const Window window{-100, -100, 200, 200};
    const Sample best = Terrain(config).sample({0.1}, window, surface_channels);
    for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
        hwy::SetSupportedTargetsForTest(target);
        CHECK(largest_difference(best, Terrain(config).sample({0.1}, window, surface_channels)) < 1e-3);
        hwy::SetSupportedTargetsForTest(0);
    }
}

TEST_CASE("The origin is on the ground, and every resolution shares its datum") {
    const Terrain terrain(load_config({.preset = GENERATE("mare", "ct18b1")}));
    CHECK(std::abs(terrain.sample({1.0 / 64}, {0, 0, 1, 1}, {.ground = true}).ground.at(0, 0)) < 0.01);
    const auto mean = [&](double texel_m) {
        const Window window = Grid{texel_m}.covering(Bounds::around({0, 0}, 1024));
        const Sample sample = terrain.sample({texel_m}, window, {.ground = true});
        double sum = 0;
        for_each_texel(window, [&](int x, int y) { sum += sample.ground.at(x, y); });
        return sum / window.width / window.height;
    };
    // The craters that only the finer shows would lower it by 0.06 m on mare.
    CHECK(mean(2) == Approx(mean(8)).epsilon(0).margin(0.02));
}

TEST_CASE("Interpolation reproduces a cubic at texel centres") {
    const auto cubic = [](dvec2 p) { return 0.3 * p.x - 0.01 * p.x * p.y + 1e-4 * p.y * p.y * p.y; };
    const Window window{-20, 10, 48, 32};
    Raster<float> parent(upsample_source(window), 0);
    for_each_texel(parent.window(),
                   [&](int x, int y) { parent.at(x, y) = static_cast<float>(cubic(Grid{2}.centre(x, y))); });
    const Raster<float> child = upsample(parent, window);
    const Grid odd{1.6, {0.25, 0}};
    Raster<double> source(resample_source({1}, odd, window), 0);
    for_each_texel(source.window(), [&](int x, int y) { source.at(x, y) = cubic(Grid{1}.centre(x, y)); });
    const Raster<double> resampled = resample(source, {1}, odd, window);
    double worst = 0;
    for_each_texel(window, [&](int x, int y) {
        worst = std::max({worst, std::abs(child.at(x, y) - cubic(Grid{1}.centre(x, y))),
                          std::abs(resampled.at(x, y) - cubic(odd.centre(x, y)))});
    });
    CHECK(worst < 2e-5);
}

TEST_CASE("The laws give their published values") {
    const Config reference = load_config({.preset = "ct18b1"});
    CHECK(expected_per_m2(reference, FeatureKind::rocks, 0.1) == Approx(0.336799).epsilon(0).margin(1e-6));
    const Relief relief(reference);
    const auto median_slope_deg = [&](double lag_m) {
        return degrees(std::atan(0.67449 * relief.rms_difference_m(lag_m, -6) / lag_m));
    };
    CHECK(median_slope_deg(1) == Approx(3.6).epsilon(0.01));
    CHECK(median_slope_deg(750) == Approx(0.736).epsilon(0.03));

    // Neukum's function at 3.6 Gyr falls below Minton's equilibrium at 390 m.
    CHECK(crater_production(3.6, 390) * square(390) == Approx(0.0336).epsilon(0.02));
}

TEST_CASE("Wear is diffusion: it keeps a crater's volume and follows the exact solution") {
    const CraterProfiles profiles(load_config({}).craters);
    const double wear = CraterProfiles::least_wear * GENERATE(4, 64, 512);
    const WornProfile& worn = profiles.worn(wear);
    constexpr double dr = 1e-3;
    double volume = 0;
    double centre = 0;
    for (int i = 0; i < 9000; ++i) {
        const double r = (i + 0.5) * dr;
        volume += worn.height(r) * 2 * pi * r * dr;
        centre += profiles.fresh().height(r) * r / (8 * wear) * std::exp(-r * r / (16 * wear)) * dr;
    }
    CHECK(volume == Approx(profiles.fresh().volume()).epsilon(0.02));
    CHECK(worn.height(0) == Approx(centre).epsilon(0.005));
    CHECK(worn.height(worn.reach) == 0);
}

TEST_CASE("A rock's id and albedo mark exactly its texels") {
    const std::string shape = GENERATE("angular", "cap");
    const Terrain terrain(
        load_config({.preset = shape == "cap" ? "ct18b1" : "mare", .settings = {"rocks.shape=" + shape}}));
    const Grid grid{0.04};
    const Sample sample =
        terrain.sample(grid, grid.covering(plot), {.rock_id = true, .albedo = true, .grain = false});
    std::map<std::uint64_t, Rock> rocks;
    terrain.rocks().for_each(plot.grown(8), 0,
                             [&](const Rock& rock) { REQUIRE(rocks.emplace(rock.id, rock).second); });
    int covered = 0;
    int wrong = 0;
    for_each_texel(sample.rock_id.window(), [&](int x, int y) {
        const std::uint64_t id = sample.rock_id.at(x, y);
        const bool near = id == 0 || glm::distance(rocks.at(id).position, grid.centre(x, y)) <
                                         0.9 * rocks.at(id).diameter_m;
        const float albedo = sample.soil_albedo.at(x, y) *
                             static_cast<float>(id == 0 ? 1 : terrain.config().rocks.albedo_ratio);
        wrong += near && (id != 0) == (sample.rock_height.at(x, y) > 0) && sample.albedo.at(x, y) == albedo
                     ? 0
                     : 1;
        covered += id == 0 ? 0 : 1;
    });
    CHECK(wrong == 0);
    double disc_area = 0;
    terrain.rocks().for_each(plot, Rocks::least_texels * grid.texel_m,
                             [&](const Rock& rock) { disc_area += pi * square(rock.diameter_m / 2); });
    CHECK(covered * square(grid.texel_m) == Approx(disc_area).epsilon(0.12));
}

TEST_CASE("Poisson limits are exact") {
    CHECK(poisson_limits(1200).low == 1068.0);
    CHECK(poisson_limits(1200).high == 1337.0);
}

}  // namespace moonsite::testing
