// What the tracer sees, and what is lit, against a ray caster that takes small steps.
#include "moonsite/sensors/labels.h"
#include "moonsite/verify/audit/eye_level.h"
#include "tracer/traced_site.h"

namespace moonsite::testing {
namespace {

/// The caster knows only height fields. solids_test.cpp has the solid rocks.
constexpr const char* without_overhangs = "rocks.shape=angular";

struct Share {
    int judged = 0;
    int passed = 0;

    void add(bool passes) {
        ++judged;
        passed += passes ? 1 : 0;
    }

    double percent() const { return 100.0 * passed / judged; }
};

/// The ground along a ray from `origin`, out to where it can no longer matter.
HeightField ground_from(const TracedSite& world, const dvec3& origin, const dvec3& direction,
                        double footprint_m, double spread) {
    const dvec2 start = world.frame.map_and_height(origin);
    return [&world, origin, direction, start, footprint_m, spread](dvec2 map) -> std::optional<GroundPoint> {
        const double distance_m = glm::distance(map, start) / glm::length(dvec2(direction));
        if (distance_m > 250e3 || world.frame.map_and_height(origin + direction * distance_m).z > 12e3)
            return std::nullopt;
        return world.ground(map, std::max(footprint_m, spread * distance_m));
    };
}

/// Pixels within one of a change from lit to shadowed, and those in a penumbra, are a shadow's edge.
bool is_shadow_edge(const Frame& frame, int x, int y) {
    const float own = frame.truth.at(x, y).sunlit;
    bool edge = own > 0 && own < 1;
    for_each_texel(Window{x, y, 1, 1}.grown(1),
                   [&](int i, int j) { edge = edge || (frame.truth.at(i, j).sunlit > 0.5) != (own > 0.5); });
    return edge;
}

/// The caster's rays go to the Sun's centre, over ground eight times as fine as the tracer's far along them.
Share shadows_agreeing(const TracedSite& world, const Scene& scene, const dvec3& sun) {
    const Frame frame = world.tracer.render(scene, one_sample);
    const Camera& camera = scene.camera;
    Share share;
    for (int y = 1; y + 1 < camera.size.y; y += 7) {
        for (int x = 1; x + 1 < camera.size.x; x += 7) {
            const PixelTruth& truth = frame.truth.at(x, y);
            if (!is_terrain(truth) || is_shadow_edge(frame, x, y)) continue;
            const double footprint_m =
                truth.distance_m * camera.lens.pixel_angle(camera.lens.direction({x, y}));
            const dvec2 map =
                world.frame.map_and_height(camera.eye + ray_of(camera, x, y) * double{truth.distance_m});
            const GroundPoint ground = world.ground(map, footprint_m);
            const dvec3 start = world.frame.cartesian(map, ground.height_m + 0.01 * ground.texel_m);
            const bool lit =
                glm::dot(dvec3(truth.normal), sun) > 0 &&
                !cast_ray(world.frame, ground_from(world, start, sun, footprint_m, 1.0 / 512), start, sun);
            share.add(lit == (truth.sunlit > 0.5));
        }
    }
    return share;
}

void check_shadows(const std::string& kind) {
    const TracedSite world(kind, {without_overhangs});
    for (const double elevation : {12.0, 1.5}) {
        // Toward the lowest part of the skyline, so that there is sunlit ground to judge.
        const std::vector<double>& skyline = world.site.manifest().skyline.elevations_deg;
        const auto azimuth = static_cast<double>(std::ranges::min_element(skyline) - skyline.begin());
        Share all;
        for (const double height_m : {1.5, 300.0}) {
            const Scene scene =
                world.scene({7, -12}, height_m, {azimuth + 110, -25}, {azimuth, elevation}, {256, 192});
            const Share share = shadows_agreeing(world, scene, scene.sun.direction);
            all = {all.judged + share.judged, all.passed + share.passed};
        }
        fmt::print("{}, Sun at {}: {:.2f} % of {} pixels agree\n", kind, elevation, all.percent(),
                   all.judged);
        CHECK(all.judged > 500);
        CHECK(all.percent() >= 99.5);
    }
}

void check_landing_views(const std::string& kind) {
    const TracedSite world(kind);
    const Labeller labeller(world.terrain);
    for (const double away_m : {0.0, 1e3, 10e3, 100e3}) {
        CAPTURE(kind, away_m);
        Scene scene = world.scene(away_m * dvec2(0.6, -0.8), 40, {0, -90}, {90, 30}, {512, 512});
        scene.camera.lens = Lens::with_field(scene.camera.size, 40);
        const Camera& camera = scene.camera;
        const Frame frame = world.tracer.render(scene, one_sample);
        const double pixel_m = 40 / camera.lens.focal_px.x;

        // Heights as they are exported at a pixel's size, on a lattice that the tracer does not use.
        const Grid grid{pixel_m};
        const Bounds area = Bounds::around(away_m * dvec2(0.6, -0.8), 25);
        const Sample exported = world.terrain.sample(grid, grid.covering(area), surface_channels);
        Share depths;
        std::set<std::uint64_t> labelled;
        const Raster<std::uint64_t> ids = labeller.rock_ids(camera, frame.truth);
        for_each_texel(frame.truth.window(), [&](int x, int y) {
            const PixelTruth& truth = frame.truth.at(x, y);
            labelled.insert(ids.at(x, y));
            if (truth.kind != SurfaceClass::soil) return;
            const dvec3 point =
                world.frame.map_and_height(camera.eye + ray_of(camera, x, y) * double{truth.distance_m});
            const double height_m =
                bilinear(grid.index(point), [&](int i, int j) { return exported.height(i, j); });
            depths.add(std::abs(point.z + world.frame.origin_height_m() - height_m) <
                       truth.distance_m / camera.lens.focal_px.x / 4);
        });

        Share rocks;
        world.terrain.rocks().for_each(area, pixel_m, [&](const Rock& rock) {
            const dvec3 seen =
                (world.frame.cartesian(rock.position, world.ground(rock.position, pixel_m).height_m) -
                 camera.eye) *
                camera.axes;
            const ivec2 pixel = camera.lens.pixel(seen);
            // A small rock may lie beneath a larger one, which then has its label.
            if (rock.diameter_m / seen.z * camera.lens.focal_px.x < 3 ||
                !frame.truth.window().grown(-3).contains(pixel.x, pixel.y))
                return;
            rocks.add(labelled.contains(rock.id) || ids.at(pixel.x, pixel.y) != 0);
        });
        fmt::print("{} at {} m: {:.2f} % of the soil, {} of {} rocks\n", kind, away_m, depths.percent(),
                   rocks.passed, rocks.judged);
        CHECK(depths.percent() >= 99);
        CHECK(rocks.judged > 5);
        CHECK(rocks.passed == rocks.judged);
    }
}

}  // namespace

TEST_EACH_GROUND("Lit or shadowed agrees with the brute-force caster", check_shadows)
TEST_EACH_GROUND("From 40 m up, far from the path too, rocks are labelled and depth is the terrain's",
                 check_landing_views)

TEST_CASE("The comparison of shadows catches a Sun that is a degree out") {
    const TracedSite world("mare", {without_overhangs});
    const Scene scene = world.scene({7, -12}, 300, {0, -60}, {90, 3}, {256, 192});
    CHECK(shadows_agreeing(world, scene, scene.sun.direction).percent() >= 99.5);
    CHECK(shadows_agreeing(world, scene, bearing(90, 2)).percent() < 99);
}

TEST_CASE(
    "Each pixel's distance is the brute-force caster's, near the ground, through a long lens and from "
    "orbit") {
    const TracedSite world("highland", {"rocks.cover=0.05", without_overhangs});
    struct Case {
        dvec2 map;
        double height_m;
        double pitch_deg;
        double field_deg;
    };
    for (const auto& [map, height_m, pitch_deg, field_deg] :
         {Case{{3, 4}, 0.25, -10, 100}, Case{{-2e3, 9e3}, 1.5, -5, 80}, Case{{20, 20}, 300, -20, 0.5},
          Case{{-300e3, 200e3}, 9e3, -30, 60}}) {
        CAPTURE(height_m);
        Scene scene = world.scene(map, height_m, {115, pitch_deg}, {90, 30});
        scene.camera.lens = Lens::with_field(scene.camera.size, field_deg);
        const Camera& camera = scene.camera;
        const Frame frame = world.tracer.render(scene, one_sample);
        Share share;
        for (int y = 0; y < camera.size.y; y += 3) {
            for (int x = y % 11; x < camera.size.x; x += 11) {
                const dvec3 ray = ray_of(camera, x, y);
                const double spread = camera.lens.pixel_angle(camera.lens.direction({x, y}));
                // The footprint follows the distance along the ray, which the map shows only roughly.
                const HeightField ground = [&](dvec2 at) -> std::optional<GroundPoint> {
                    const dvec3 vertical = world.frame.direction(at) * world.frame.axes();
                    const dvec3 eye = camera.eye + dvec3(0, 0, moon_radius_m + world.frame.origin_height_m());
                    const double distance_m =
                        glm::length(glm::cross(eye, vertical)) / glm::length(glm::cross(ray, vertical));
                    return distance_m < 200e3
                               ? std::optional(world.ground(at, std::max(spread * distance_m, 1e-3)))
                               : std::nullopt;
                };
                const double cast_m = cast_ray(world.frame, ground, camera.eye, ray).value_or(HUGE_VAL);
                const double traced_m = frame.truth.at(x, y).distance_m;
                share.add(cast_m == traced_m ||
                          std::abs(cast_m - traced_m) < 2 * spread * std::min(cast_m, traced_m));
            }
        }
        fmt::print("From {} m: {:.2f} % of {} pixels within two footprints\n", height_m, share.percent(),
                   share.judged);
        CHECK(share.percent() >= 98);
    }
}

TEST_CASE("G01 catches a tracer whose ground is a texel too high") {
    const Terrain terrain(load_config({.preset = GENERATE("highland", "ct18b1"), .seed = "31"}));
    const auto raised = [](const Terrain& ground) {
        GroundSource source = terrain_source(ground);
        source.heights = [sound = source](int level, const Window& texels) {
            std::optional<Sample> sample = sound.heights(level, texels);
            for_each_texel(texels,
                           [&](int x, int y) { sample->ground.at(x, y) += sound.levels[level].texel_m; });
            return sample;
        };
        return source;
    };
    const Check sound = check_traced_depth(terrain);
    for (const Measurement& share : sound.measurements) fmt::print("{:.2f} {}\n", share.measured, share.what);
    CHECK(sound.status() == "pass");
    CHECK(check_traced_depth(terrain, raised).status() == "fail");
}

TEST_CASE("The other hemisphere has its own maria, and not a mirror image of the site's") {
    const TracedSite world("south_pole");
    const auto albedo_at = [&](Place place) {
        const dvec3 up = direction_of(place) * world.frame.axes();
        const dvec3 right = glm::normalize(glm::cross(dvec3(0, 0, 1), up));
        Scene scene = world.scene({0, 0}, 0, {0, 0}, {0, 30}, {1, 1});
        scene.camera.eye = (2.0 * up - dvec3(0, 0, 1)) * moon_radius_m;
        scene.camera.axes = {right, glm::cross(right, up), -up};
        scene.camera.lens = Lens::with_field({1, 1}, 1);
        const float distance_m = world.tracer.render(scene, one_sample).truth.at(0, 0).distance_m;
        return world.tracer.ground_in(scene.camera, {0, 0}, distance_m).soil.albedo;
    };
    // Mare Serenitatis, and the highlands as far south of the equator.
    CHECK(albedo_at({27, 18}) < 0.7 * albedo_at({-27, 18}));
}

TEST_CASE("From 2000 km the Moon is a whole disk of the right size") {
    const TracedSite world("mare");
    const Scene scene = world.scene({400e3, -400e3}, 2000e3, {0, -90}, {90, 80}, {200, 200});
    const Frame frame = world.tracer.render(scene, one_sample);
    int on_ground = 0;
    for_each_texel(frame.truth.window(),
                   [&](int x, int y) { on_ground += is_terrain(frame.truth.at(x, y)) ? 1 : 0; });
    const double radius_px =
        scene.camera.lens.focal_px.x * std::tan(std::asin(moon_radius_m / (moon_radius_m + 2000e3)));
    CHECK(on_ground == Approx(pi * square(radius_px)).epsilon(0.01));
}

}  // namespace moonsite::testing
