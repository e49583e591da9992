// Solid rocks in the tracer, against their own meshes met triangle by triangle.
#include <glm/matrix.hpp>

#include "tracer/traced_site.h"

namespace moonsite::testing {
namespace {

/// A rock's exported triangles, in Cartesian site metres.
class MeshedRock {
public:
    MeshedRock(const TracedSite& world, const Rock& rock, double scale = 1) {
        const SolidRock solid = world.terrain.solid_of(rock);
        const Mesh mesh = solid_mesh(solid, 12);
        const auto corner = [&](unsigned vertex) {
            const dvec3 point = solid.centre + dvec3(mesh.positions[vertex]) * scale;
            return world.frame.cartesian(point, point.z - world.frame.origin_height_m());
        };
        for (const glm::uvec3& t : mesh.triangles)
            triangles_.emplace_back(corner(t.x), corner(t.y), corner(t.z));
        centre_ = world.frame.cartesian(solid.centre, solid.centre.z - world.frame.origin_height_m());
        reach_m_ = SolidRock::reach / 2 * rock.diameter_m;
    }

    /// Infinite if the ray misses.
    double distance_m(const dvec3& origin, const dvec3& direction) const {
        double nearest_m = HUGE_VAL;
        if (glm::length(glm::cross(centre_ - origin, direction)) > reach_m_) return nearest_m;
        for (const dmat3& corners : triangles_) {
            const dvec3 a = corners[0] - origin;
            const dvec3 b = corners[1] - origin;
            const dvec3 c = corners[2] - origin;
            const auto passes = [&](const dvec3& from, const dvec3& to) {
                return glm::dot(glm::cross(from, to), direction) <= 0;
            };
            if (!passes(a, b) || !passes(b, c) || !passes(c, a)) continue;
            const dvec3 normal = glm::cross(b - a, c - a);
            const double along_m = glm::dot(a, normal) / glm::dot(direction, normal);
            if (along_m > 0) nearest_m = std::min(nearest_m, along_m);
        }
        return nearest_m;
    }

private:
    std::vector<dmat3> triangles_;
    dvec3 centre_{0};
    double reach_m_ = 0;
};

std::vector<Rock> rocks_of_20_cm(const TracedSite& world, dvec2 near, std::size_t count) {
    std::vector<Rock> rocks;
    world.terrain.rocks().for_each(Bounds::around(near, 30), 0.18, [&](const Rock& rock) {
        if (rock.diameter_m < 0.22 && rocks.size() < count) rocks.push_back(rock);
    });
    REQUIRE(rocks.size() == count);
    return rocks;
}

/// From 2 m away and 30 degrees up, looking north.
Scene scene_of(const TracedSite& world, const Rock& rock, dvec2 sun, int side) {
    Scene scene = world.scene(rock.position, 0, {0, -30}, sun, {side, side});
    scene.camera.eye -= dvec3(0, 0, rock.height_m / 2) + 2.0 * scene.camera.axes[2];
    scene.camera.lens = Lens::with_field(scene.camera.size, 14);
    return scene;
}

/// Intersection over union of the rock's pixels. Soil hides the mesh's buried part.
double outline_overlap(const Frame& frame, const Camera& camera, const Rock& rock, const MeshedRock& mesh) {
    double both = 0;
    double either = 0;
    for_each_texel(frame.truth.window(), [&](int x, int y) {
        const PixelTruth& truth = frame.truth.at(x, y);
        const bool traced = truth.rock_id == rock.id;
        const bool meshed =
            mesh.distance_m(camera.eye, ray_of(camera, x, y)) < truth.distance_m + (traced ? 0.03 : 0);
        both += traced && meshed ? 1 : 0;
        either += traced || meshed ? 1 : 0;
    });
    return both / either;
}

}  // namespace

TEST_CASE("A 20 cm rock 2 m away has its mesh's outline and shadow, at the site and far from it") {
    const TracedSite world("mare");
    for (const Rock& rock : rocks_of_20_cm(world, GENERATE(dvec2(0, 0), dvec2(300e3, -200e3)), 3)) {
        const Scene scene = scene_of(world, rock, {100, 35}, 64);
        const Frame frame = world.tracer.render(scene, one_sample);
        const MeshedRock mesh(world, rock);
        CHECK(outline_overlap(frame, scene.camera, rock, mesh) > 0.9);
        CHECK(outline_overlap(frame, scene.camera, rock, MeshedRock(world, rock, 1.15)) < 0.9);

        // Soil that the mesh shades is dark.
        double shaded = 0;
        double sunlit = 0;
        for_each_texel(frame.truth.window(), [&](int x, int y) {
            const PixelTruth& truth = frame.truth.at(x, y);
            const dvec3 point = scene.camera.eye + ray_of(scene.camera, x, y) * double{truth.distance_m};
            if (truth.kind != SurfaceClass::soil || std::isinf(mesh.distance_m(point, scene.sun.direction)))
                return;
            ++shaded;
            sunlit += truth.sunlit;
        });
        CHECK(sunlit <= 0.05 * shaded + 1);
    }
}

TEST_CASE("The soil's grain leaves no streaks on a rock") {
    const TracedSite grainy("mare");
    const TracedSite smooth("mare", {"relief.clods_per_m2=0", "relief.grain_slope_deg=0"});
    const Rock rock = rocks_of_20_cm(grainy, {0, 0}, 1).front();
    const Scene scene = scene_of(grainy, rock, {180, 25}, 64);
    const Frame frame = grainy.tracer.render(scene, one_sample);
    int judged = 0;
    int differing = 0;
    for_each_texel(frame.truth.window(), [&](int x, int y) {
        const PixelTruth& truth = frame.truth.at(x, y);
        if (truth.rock_id != rock.id) return;
        const auto albedo = [&](const TracedSite& world) {
            return world.tracer.ground_in(scene.camera, {x, y}, truth.distance_m).soil.albedo;
        };
        ++judged;
        differing += std::abs(albedo(grainy) / albedo(smooth) - 1) > 0.005 ? 1 : 0;
    });
    REQUIRE(judged > 100);
    CHECK(differing < judged / 20);  // At its foot, a point may be under the smooth soil.
}

TEST_CASE("Brightness across a rock's face varies by 10 to 35 %, down-Sun and in oblique light") {
    const TracedSite world("mare");
    for (const dvec2 sun : {dvec2(180, 25), dvec2(130, 35)}) {
        std::vector<double> variations;
        for (const Rock& rock : rocks_of_20_cm(world, {0, 0}, 9)) {
            const Scene scene = scene_of(world, rock, sun, 256);
            const Frame frame = world.tracer.render(scene, one_sample);
            // The face toward the camera: a square 8 cm wide.
            dvec3 sums(0);
            for_each_texel(frame.truth.window().grown(-107), [&](int x, int y) {
                const PixelTruth& truth = frame.truth.at(x, y);
                const double value = frame.radiance.at(x, y).g;
                if (truth.rock_id == rock.id && truth.sunlit == 1) sums += dvec3(1, value, square(value));
            });
            variations.push_back(std::sqrt(sums.z * sums.x / square(sums.y) - 1));
        }
        std::ranges::sort(variations);
        fmt::print("Sun at {}: from {:.2f} to {:.2f}, median {:.2f}\n", sun.x, variations[0], variations[8],
                   variations[4]);
        CHECK(variations[4] > 0.10);
        CHECK(variations[4] < 0.35);
    }
}

}  // namespace moonsite::testing
