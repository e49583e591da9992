#include "moonsite/verify/pictures/expected_view.h"

#include "moonsite/core/parallel.h"
#include "moonsite/photometry/hapke.h"
#include "moonsite/tracer/direct_light.h"
#include "moonsite/verify/pictures/shader_bounce.h"

namespace moonsite {
namespace {

using Kind = ExpectedPixel::Kind;

/// White below a quarter of a degree, and a new colour at each doubling.
dvec3 phase_band(double phase) {
    const std::array<dvec3, 7> colours{{{1, 1, 1},
                                        {0.9, 0.1, 0.1},
                                        {1, 0.55, 0.1},
                                        {0.95, 0.9, 0.15},
                                        {0.15, 0.7, 0.2},
                                        {0.15, 0.3, 0.9},
                                        {0.45, 0.15, 0.6}}};
    return colours.at(std::clamp(floor_int(std::log2(std::max(degrees(phase), 0.1)) + 3), 0, 6));
}

ExpectedPixel false_colour(const TracedFrame& traced, int x, int y) {
    const Scene& scene = traced.scene;
    const dvec3 point = traced.point(x, y);
    dvec3 colour = glm::mix(dvec3(0.05, 0.08, 0.35), dvec3(1), double{traced.truth(x, y).sunlit});
    if (scene.mode != Mode::sun_visibility) {
        const dvec3 light =
            scene.mode == Mode::sun_phase ? scene.sun.direction : scene.lamps.at(0).position - point;
        colour = phase_band(angle_between(light, scene.camera.eye - point));
    }
    const glm::u8vec3 codes = glm::round(255.0 * colour);
    return {Kind::ground, codes, codes};
}

}  // namespace

Raster<ExpectedPixel> expected_view(const Stage& stage, const View& view, ivec2 size, dvec2 shift_px) {
    // The tracer blurs the maria over several pixels, which in a small picture would be most of a block.
    constexpr int least_rows_from_orbit = 200;
    if (view.pose.from_orbit && size.y < least_rows_from_orbit) {
        const Raster<ExpectedPixel> larger = expected_view(stage, view, 3 * size, 3.0 * shift_px);
        Raster<ExpectedPixel> centres({0, 0, size.x, size.y}, {});
        for_each_texel(centres.window(),
                       [&](int x, int y) { centres.at(x, y) = larger.at(3 * x + 1, 3 * y + 1); });
        return centres;
    }

    const Config& config = stage.site.config();
    Scene scene = scene_of(view, stage.site);
    scene.grain = false;
    scene.camera.size = size;
    scene.camera.lens = Lens::with_field(size, 80);
    scene.camera.lens.centre_px += shift_px;
    const bool from_orbit = view.pose.from_orbit;
    const TracedFrame traced =
        from_orbit ? TracedFrame{scene, Tracer(config, terrain_source(stage.terrain), {}, scene.camera)
                                            .render(scene, {.samples = 1, .bounces = 0})}
                   : stage.trace(scene);

    const ShaderBounce bounce(stage);
    const dvec3 soil = config.light.colour ? dvec3(soil_colour[0], soil_colour[1], soil_colour[2]) : dvec3(1);
    const auto shown = [&](const dvec3& radiance) {
        const vec3 exposed = radiance * scene.gain;
        const Tone tone = config.show.tone;
        return glm::u8vec3(shown_as(exposed.r, tone), shown_as(exposed.g, tone), shown_as(exposed.b, tone));
    };
    const auto ground = [&](int x, int y) -> ExpectedPixel {
        dvec3 radiance = traced.frame.radiance.at(x, y);
        if (!from_orbit) {
            const bool by_day = scene.sun.brightness > 0 && scene.sun.direction.z > 0;
            radiance += soil * (by_day ? sunlight(scene) * bounce(traced, x, y, scene.sun.direction)
                                       : earthlight(scene, config.light) *
                                             bounce(traced, x, y, scene.earth.direction));
        }
        // The tracer draws no tints, so any that the mode has will do.
        if (scene.mode == Mode::levels) return {Kind::ground, shown(0.25 * radiance), shown(1.5 * radiance)};
        if (scene.mode == Mode::rocks) {
            const double rock =
                stage.tracer.ground_in(scene.camera, {x, y}, traced.truth(x, y).distance_m).soil.rock;
            // A solid is wholly red, whatever the ground under it is.
            const dvec3 red(2, 0.1, 0.1);
            const glm::u8vec3 as_ground = shown(radiance * glm::mix(dvec3(1), red, rock));
            const glm::u8vec3 as_solid =
                traced.truth(x, y).kind == SurfaceClass::rock ? shown(radiance * red) : as_ground;
            return {Kind::ground, glm::min(as_ground, as_solid), glm::max(as_ground, as_solid)};
        }
        return {Kind::ground, shown(radiance), shown(radiance)};
    };

    Raster<ExpectedPixel> pixels({0, 0, size.x, size.y}, {});
    parallel_for(size.y, [&](std::size_t row) {
        const int y = static_cast<int>(row);
        for (int x = 0; x < size.x; ++x) {
            if (traced.is_terrain(x, y)) {
                pixels.at(x, y) = is_false_colour(scene.mode) ? false_colour(traced, x, y) : ground(x, y);
            } else if (traced.truth(x, y).kind == SurfaceClass::sky) {
                const bool looks_up = (scene.camera.axes * scene.camera.lens.direction({x, y})).z > 0;
                if (looks_up || from_orbit) pixels.at(x, y).kind = Kind::sky;
            }
        }
    });
    return pixels;
}

}  // namespace moonsite
