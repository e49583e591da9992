#include "moonsite/verify/audit/eye_level.h"

#include <fmt/format.h>

#include <map>

#include "moonsite/geometry/proportions.h"
#include "moonsite/tracer/tracer.h"
#include "moonsite/verify/report/measure.h"

namespace moonsite {
namespace {

constexpr Quality direct_light_only{.samples = 1, .bounces = 0};

/// A patch of ground at the site's origin, through a lens so long that the phase angle is the same all over.
struct PatchView {
    double width_m;
    ivec2 size;
    double depression_deg;
    dvec2 sun_deg;  ///< Azimuth and elevation. The camera faces north.

    Scene scene() const {
        const double distance_m = 15 * width_m;
        Camera camera{dvec3(0), camera_axes(attitude(0, -depression_deg, 0)), size};
        camera.eye -= distance_m * camera.axes[2];
        camera.lens = Lens::with_field(size, degrees(2 * std::atan(width_m / 2 / distance_m)));
        return {.camera = camera,
                .sun = {bearing(sun_deg.x, sun_deg.y), astronomical_unit_m},
                .earth = {{0, 0, -1}, earth_mean_distance_m, 0}};
    }
};

/// The same soil, with nothing on it or under it.
Config levelled(Config config) {
    config.dems.clear();
    config.albedo.mosaics.clear();
    config.features = {};
    config.craters.equilibrium = 0;
    config.rocks.cover = 0;
    config.relief.rms_at_1m_m = 1e-4;
    return config;
}

double mean_radiance(const Frame& frame) {
    const Window& pixels = frame.radiance.window();
    double sum = 0;
    for_each_texel(pixels, [&](int x, int y) { sum += frame.radiance.at(x, y).g; });
    return sum / pixels.width / pixels.height;
}

}  // namespace

Check check_traced_depth(const Terrain& terrain, const SourceOfGround& source) {
    Check check{"G01", "The tracer's depth"};
    const Tracer tracer(terrain.config(), source(terrain), {});
    const SiteFrame& frame = terrain.frame();
    constexpr int side_px = 256;
    for (const double width_m : {3.0, 30.0}) {
        const Scene scene = PatchView{width_m, ivec2(side_px), 90, {90, 30}}.scene();
        const Camera& camera = scene.camera;
        const Frame traced = tracer.render(scene, direct_light_only);

        // Heights as they are exported at a pixel's size, on a lattice that the tracer does not use.
        const Grid grid{width_m / side_px};
        const Sample exported = terrain.sample(grid, grid.covering(Bounds::around({0, 0}, 0.7 * width_m)),
                                               {.ground = true, .rock_height = true, .enlarge = true});
        Tally soil;
        Tally rocks;
        for_each_texel(traced.truth.window(), [&](int x, int y) {
            const PixelTruth& truth = traced.truth.at(x, y);
            const dvec3 ray = camera.axes * camera.lens.direction({x, y});
            const dvec3 point = frame.map_and_height(camera.eye + ray * double{truth.distance_m});
            const double height_m =
                bilinear(grid.index(point), [&](int i, int j) { return exported.height(i, j); });
            const double error_px = std::abs(point.z + frame.origin_height_m() - height_m) / grid.texel_m;
            // A raster cuts the corners of a rock's sides, which are most of a small one.
            truth.kind == SurfaceClass::soil ? soil.add(error_px < 0.5) : rocks.add(error_px < 1);
        });
        add_share(check, fmt::format("of {} m of soil within half a pixel", width_m), soil, 99);
        add_share(check, fmt::format("of the rocks in {} m within a pixel", width_m), rocks, 85);
    }
    return check;
}

Check check_grain_brightness(const Config& config, const SourceOfGround& source) {
    Check check{"G02", "Brightness as the grain fades", {}, "the soil has no grain"};
    if (!has_grain(config.relief)) return check;
    const Terrain terrain(levelled(config));
    const Tracer tracer(terrain.config(), source(terrain), {});
    constexpr double width_m = 2;
    for (PatchView view : {PatchView{width_m, {}, 30, {170, 15}}, PatchView{width_m, {}, 45, {90, 45}},
                           PatchView{width_m, {}, 30, {90, 15}}, PatchView{width_m, {}, 30, {0, 15}}}) {
        const auto brightness = [&](int across) {
            view.size = {across, across / 2};
            return mean_radiance(tracer.render(view.scene(), direct_light_only));
        };
        const double unresolved = brightness(16);
        const Scene scene = view.scene();
        const double phase_deg = degrees(angle_between(scene.sun.direction, -scene.camera.axes[2]));
        for (const int across : {192, 768}) {
            check.measurements.push_back(
                Measurement::within(fmt::format("% change at {:.0f} mm a pixel and a phase of {:.0f}°",
                                                1000 * width_m / across, phase_deg),
                                    "picture", 100 * (brightness(across) / unresolved - 1), 0, 5));
        }
    }
    return check;
}

std::vector<SolidRock> hand_samples(const Terrain& terrain) {
    constexpr std::size_t most = 200;
    constexpr double least_m = 0.15;
    std::vector<SolidRock> solids;
    if (!terrain.rocks().are_solid()) return solids;
    terrain.rocks().for_each(Bounds::around({0, 0}, 40), least_m, [&](const Rock& rock) {
        if (rock.diameter_m < 2 * least_m && !is_own(rock.id) && solids.size() < most)
            solids.push_back(terrain.solid_of(rock));
    });
    return solids;
}

Check check_rock_shapes(std::span<const SolidRock> solids) {
    Check check{"G03", "The shapes of rocks", {}, "too few rocks are solids"};
    constexpr std::size_t fewest = 30;
    if (solids.size() < fewest) return check;

    std::map<const RadialShape*, double> convexities;  // which no stretch changes
    dvec3 sums(0);
    for (const SolidRock& solid : solids) {
        Mesh mesh = solid_mesh(solid, 12);
        const dvec3 sides = principal_sides(mesh);
        for (glm::vec3& position : mesh.positions) position = solid.to_shape * position;
        if (!convexities.contains(solid.shape)) convexities[solid.shape] = convexity_of(mesh);
        sums += dvec3(sides.y / sides.x, sides.z / sides.x, convexities[solid.shape]);
    }

    // The means and standard deviations of 15 samples without a saw cut, from NASA's Astromaterials 3D.
    const dvec3 means = sums / static_cast<double>(solids.size());
    check.measurements = {Measurement::within("mean width over length", "function", means.x, 0.75, 0.13),
                          Measurement::within("mean thickness over length", "function", means.y, 0.60, 0.16),
                          Measurement::within("mean convexity", "function", means.z, 0.83, 0.05)};
    return check;
}

}  // namespace moonsite
