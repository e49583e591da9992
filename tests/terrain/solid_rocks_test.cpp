// Rocks as solids: their shapes, and that every account of one agrees.
#include <glm/matrix.hpp>

#include "moonsite/geometry/proportions.h"
#include "moonsite/verify/audit/eye_level.h"
#include "support/support.h"

namespace moonsite::testing {
namespace {

std::vector<Rock> some_rocks(const Terrain& terrain, double least_m, std::size_t count) {
    std::vector<Rock> rocks;
    terrain.rocks().for_each(Bounds::around({70, -40}, 250 * least_m), least_m, [&](const Rock& rock) {
        if (rock.diameter_m < 2 * least_m && rocks.size() < count) rocks.push_back(rock);
    });
    REQUIRE(rocks.size() == count);
    return rocks;
}

double soil_at(const Terrain& terrain, dvec2 map, double texel_m) {
    const Grid grid{texel_m};
    const Sample sample = terrain.sample(grid, grid.covering(Bounds::around(map, texel_m)), {.ground = true});
    return bilinear(grid.index(map), [&](int x, int y) { return sample.ground.at(x, y); });
}

}  // namespace

TEST_CASE("200 rocks have the proportions and convexity of scanned Apollo samples") {
    const Terrain terrain(load_config({.preset = "mare", .seed = "52"}));
    std::vector<SolidRock> solids = hand_samples(terrain);
    REQUIRE(solids.size() == 200);
    for (const SolidRock& solid : solids) REQUIRE(volume_of(solid_mesh(solid, 2)) > 0);
    const Check check = check_rock_shapes(solids);
    for (const Measurement& mean : check.measurements) fmt::print("{}: {:.3f}\n", mean.what, mean.measured);
    CHECK(check.status() == "pass");

    // Balls fail on every count.
    const auto ball = std::make_unique<RadialShape>();
    ball->pairs.fill(0x7fff7fff);
    for (SolidRock& solid : solids) {
        solid.shape = ball.get();
        solid.to_shape = glm::mat3(1);
    }
    const Check of_balls = check_rock_shapes(solids);
    CHECK(of_balls.status() == "fail");
    for (const Measurement& mean : of_balls.measurements) CHECK(mean.measured > 0.98);
}

TEST_CASE("A rock rests in the soil, some perched and some deep, with its catalogue's height above it") {
    const Terrain terrain(load_config({.preset = "mare", .seed = "53"}));
    const double least_m = GENERATE(0.03, 0.4);
    int perched = 0;
    int deep = 0;
    double height_errors = 0;
    for (const Rock& rock : some_rocks(terrain, least_m, 40)) {
        const SolidRock solid = terrain.solid_of(rock);
        const Grid grid{rock.diameter_m / 16};
        const Sample sample = terrain.sample(grid, grid.covering(solid.area()).grown(1), {.ground = true});
        double lowest_m = 0;
        double highest_m = 0;
        for (const dvec3 offset : solid_mesh(solid, 8).positions) {
            const dvec3 point = solid.centre + offset;
            const double above_m =
                point.z - bilinear(grid.index(point), [&](int x, int y) { return sample.ground.at(x, y); });
            lowest_m = std::min(lowest_m, above_m);
            highest_m = std::max(highest_m, above_m);
        }
        CHECK(lowest_m < 0);
        const double burial = -lowest_m / (highest_m - lowest_m);
        perched += burial < 0.3 ? 1 : 0;
        deep += burial > 0.45 ? 1 : 0;
        height_errors += (highest_m / rock.height_m - 1) / 40;
        CHECK(soil_at(terrain, rock.position, grid.texel_m) <
              top_at(solid, rock.position) + 0.1 * rock.diameter_m);
    }
    CHECK(deep > 2);
    if (least_m > 0.1) CHECK(perched > 2);
    CHECK(std::abs(height_errors) < 0.1);
}

TEST_CASE("Height rasters hold a solid's upper surface, on fine lattices and coarse, in any window") {
    const Terrain terrain(load_config({.preset = "mare", .seed = "54"}));
    const double texels_wide = GENERATE(5.0, 40.0);
    for (const Rock& rock : some_rocks(terrain, 0.2, 8)) {
        const SolidRock solid = terrain.solid_of(rock);
        const Grid grid{rock.diameter_m / texels_wide};
        const Window window = grid.covering(solid.area());
        const Sample sample = terrain.sample(grid, window, {.ground = true, .rock_id = true});
        double squares = 0;
        int texels = 0;
        for_each_texel(window, [&](int x, int y) {
            if (sample.rock_id.at(x, y) != rock.id) return;
            // A ray that grazes the edge may fall either side of it.
            squares += square(std::min(std::abs(sample.height(x, y) - top_at(solid, grid.centre(x, y))),
                                       0.15 * rock.diameter_m));
            ++texels;
        });
        CHECK(texels > 0.35 * square(texels_wide));
        CHECK(std::sqrt(squares / texels) < (texels_wide > 12 ? 0.01 : 0.06) * rock.diameter_m);

        // The mask needs no ground, and the same texels come from a window that cuts the rock.
        const Window half{window.x, window.y, window.width / 2, window.height};
        const Sample part = terrain.sample(grid, half, {.rock_height = true});
        for_each_texel(
            half, [&](int x, int y) { REQUIRE(part.rock_height.at(x, y) == sample.rock_height.at(x, y)); });
    }
}

TEST_CASE("A solid is in the same place at every level of detail") {
    const Config config = load_config({.preset = "highland", .seed = "55"});
    const Terrain terrain(config);
    for (const Rock& rock : some_rocks(terrain, 0.3, 2)) {
        const SolidRock alone = terrain.solid_of(rock);
        for (const double texel_m : {1.0 / 256, 0.125}) {
            const Grid grid{texel_m};
            const Sample sample =
                Terrain(config).sample(grid, grid.covering(Bounds::around(rock.position, 8 * texel_m)),
                                       {.ground = true, .solids = true});
            const auto same = std::ranges::find(sample.solids, rock.id,
                                                [](const SolidRock& solid) { return solid.rock.id; });
            REQUIRE(same != sample.solids.end());
            CHECK(same->centre == alone.centre);
            CHECK(same->to_shape == alone.to_shape);
        }
    }
}

}  // namespace moonsite::testing
