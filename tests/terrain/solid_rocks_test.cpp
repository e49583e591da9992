// Rocks as solids: their shapes, and that every account of one agrees.
#include <glm/matrix.hpp>

#include "moonsite/geometry/icosphere.h"
#include "moonsite/terrain/terrain.h"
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

double volume_of(const Mesh& mesh) {
    double volume = 0;
    for (const glm::uvec3& t : mesh.triangles)
        volume +=
            glm::determinant(glm::mat3(mesh.positions[t.x], mesh.positions[t.y], mesh.positions[t.z])) / 6;
    return volume;
}

/// Volume over that of the convex hull, which is found as the space behind 1002 touching planes. The mesh
/// must be about as wide in all directions.
double convexity_of(const Mesh& mesh) {
    std::vector<glm::vec3> planes;  // each normal over its distance
    for (const glm::vec3 normal : icosphere(10).directions) {
        float reach = 0;
        for (const glm::vec3& position : mesh.positions) reach = std::max(reach, glm::dot(position, normal));
        planes.push_back(normal / reach);
    }
    Mesh hull = mesh;
    for (glm::vec3& position : hull.positions) {
        float inside = 0;
        for (const glm::vec3& plane : planes) inside = std::max(inside, glm::dot(position, plane));
        position /= inside;
    }
    return volume_of(mesh) / volume_of(hull);
}

/// Along its principal axes, longest first.
dvec3 sides_of(const Mesh& mesh) {
    dmat3 spread(0);
    for (const dvec3 position : mesh.positions) spread += glm::outerProduct(position, position);
    dvec3 longest(0.6, 0.7, 0.4);
    dvec3 shortest = longest;
    for (int i = 0; i < 100; ++i) {
        longest = glm::normalize(spread * longest);
        shortest = glm::normalize(glm::inverse(spread) * shortest);
    }
    Box box;
    for (const dvec3 position : mesh.positions)
        box.add(position * dmat3(longest, glm::normalize(glm::cross(shortest, longest)), shortest));
    return box.size();
}

double soil_at(const Terrain& terrain, dvec2 map, double texel_m) {
    const Grid grid{texel_m};
    const Sample sample = terrain.sample(grid, grid.covering(Bounds::around(map, texel_m)), {.ground = true});
    return bilinear(grid.index(map), [&](int x, int y) { return sample.ground.at(x, y); });
}

}  // namespace

TEST_CASE("200 rocks have the proportions and convexity of scanned Apollo samples") {
    const Terrain terrain(load_config({.preset = "mare", .seed = "52"}));
    std::map<int, double> convexity_of_shape;  // which no stretch changes
    dvec3 means(0);
    for (const Rock& rock : some_rocks(terrain, 0.15, 200)) {
        const SolidRock solid = terrain.solid_of(rock);
        Mesh mesh = solid_mesh(solid, 12);
        REQUIRE(volume_of(mesh) > 0);
        const dvec3 sides = sides_of(mesh);
        for (glm::vec3& position : mesh.positions) position = solid.to_shape * position;
        if (!convexity_of_shape.contains(solid.shape_number))
            convexity_of_shape[solid.shape_number] = convexity_of(mesh);
        means += dvec3(sides.y / sides.x, sides.z / sides.x, convexity_of_shape[solid.shape_number]) / 200.0;
    }
    fmt::print("b/a {:.3f}, c/a {:.3f}, convexity {:.3f}\n", means.x, means.y, means.z);
    // The means and standard deviations of 15 samples without a saw cut, from NASA's Astromaterials 3D.
    CHECK(means.x == Approx(0.75).margin(0.13));
    CHECK(means.y == Approx(0.60).margin(0.16));
    CHECK(means.z == Approx(0.83).margin(0.05));

    // A ball would fail.
    const Icosphere ball = icosphere(12);
    const Mesh round{.positions = {ball.directions.begin(), ball.directions.end()},
                     .normals = {},
                     .triangles = ball.triangles};
    CHECK(convexity_of(round) > 0.98);
    CHECK(sides_of(round).z / sides_of(round).x > 0.98);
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
