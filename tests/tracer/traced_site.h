// Ground to trace, and a second account of it that shares no code with the tracer.
#pragma once

#include "moonsite/core/lru_cache.h"
#include "moonsite/site/site.h"
#include "moonsite/tracer/tracer.h"
#include "support/support.h"

namespace moonsite::testing {

/// A preset, or "nac", which needs the reference data. MOONSITE_TEST_SEED chooses other ground.
class TracedSite : Scratch {
public:
    explicit TracedSite(const std::string& kind, const std::vector<std::string>& settings = {})
        : site(make_site(sources_of(kind, settings), path() / "site")) {}

    /// With the Sun at that azimuth and elevation over the camera's own place, and no Earth.
    Scene scene(dvec2 map, double height_m, dvec2 heading_and_pitch, dvec2 sun,
                ivec2 size = {160, 120}) const {
        const double ground_m = tracer.tiles().height_m(map, 0.01F) - frame.origin_height_m();
        const dvec3 up = frame.direction(map) * frame.axes();
        const dvec3 east = glm::normalize(glm::cross(dvec3(0, 1, 0), up));
        const dmat3 level(east, glm::cross(up, east), up);
        return {.camera = {frame.cartesian(map, ground_m + height_m),
                           camera_axes(level * attitude(heading_and_pitch.x, heading_and_pitch.y, 0)), size},
                .sun = {level * bearing(sun.x, sun.y), astronomical_unit_m},
                .earth = {-up, earth_mean_distance_m, 0}};
    }

    /// The terrain as a ray with that footprint should see it: bilinear in two octaves, and blended between
    /// them.
    GroundPoint ground(dvec2 map, double footprint_m) const {
        const int octave = std::max(std::ilogb(footprint_m), -10);
        const double texel_m = std::ldexp(1.0, octave);
        const double blend = std::clamp(footprint_m / texel_m - 1, 0.0, 1.0);
        return {std::lerp(height_m(octave, map), height_m(octave + 1, map), blend) - frame.origin_height_m(),
                texel_m};
    }

    const Site site;
    const Terrain terrain = site.terrain();
    const SiteFrame frame = site.frame();
    const Tracer tracer{site.config(), terrain_source(terrain), site.props()};

private:
    static ConfigSources sources_of(const std::string& kind, const std::vector<std::string>& settings) {
        ConfigSources sources = small_site(settings);
        const char* seed = std::getenv("MOONSITE_TEST_SEED");
        sources.seed = seed != nullptr ? seed : "31";
        if (kind == "nac") sources.dems = {reference_data() / "dem/nac_stereo_asp_1m.tif"};
        if (kind != "nac") sources.preset = kind;
        return sources;
    }

    double height_m(int octave, dvec2 map) const {
        constexpr int side = 128;
        const Grid grid = Grid::of_octave(octave);
        const ivec2 square = glm::floor(grid.index(map) / double{side});
        const auto sample = samples_.get({octave, square.x, square.y}, [&] {
            return terrain.sample(grid, {square.x * side, square.y * side, side + 1, side + 1},
                                  surface_channels);
        });
        return bilinear(grid.index(map), [&](int x, int y) { return sample->height(x, y); });
    }

    mutable LruCache<std::array<int, 3>, Sample> samples_{3000};
};

inline constexpr Quality one_sample{.samples = 1, .bounces = 0};

inline bool is_terrain(const PixelTruth& truth) {
    return truth.kind == SurfaceClass::soil || truth.kind == SurfaceClass::rock;
}

inline dvec3 ray_of(const Camera& camera, int x, int y) {
    return camera.axes * camera.lens.direction({x, y});
}

/// Declares a test of the statistical presets, and one of the real DEM, which is skipped without it.
#define TEST_EACH_GROUND(title, check)               \
    TEST_CASE(title) {                               \
        check(GENERATE("mare", "south_pole"));       \
    }                                                \
    TEST_CASE(title ", on a real DEM") {             \
        if (!reference_data().empty()) check("nac"); \
    }

}  // namespace moonsite::testing
