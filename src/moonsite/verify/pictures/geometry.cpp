#include "moonsite/verify/pictures/geometry.h"

#include <fmt/format.h>

#include "moonsite/core/parallel.h"
#include "moonsite/core/raster.h"

namespace moonsite {
namespace {

/// Whether two pixels, one above the other, differ; nothing if either is not to be judged. The argument is
/// the upper one.
using IsEdge = std::function<std::optional<bool>(int x, int y)>;

/// Down sixteen columns, the edges of each account that the other has within a pixel.
Tally matching_edges(ivec2 size, const IsEdge& drawn, const IsEdge& cast) {
    std::vector<Tally> columns(16);
    parallel_for(columns.size(), [&](std::size_t column) {
        const int x = size.x * (2 * static_cast<int>(column) + 1) / 32;
        const auto near = [&](const IsEdge& is_edge, int y) {
            return is_edge(x, y - 1).value_or(true) || is_edge(x, y).value_or(true) ||
                   is_edge(x, y + 1).value_or(true);
        };
        for (int y = 1; y + 2 < size.y; ++y) {
            if (drawn(x, y).value_or(false)) columns[column].add(near(cast, y));
            if (cast(x, y).value_or(false)) columns[column].add(near(drawn, y));
        }
    });
    Tally all;
    for (const Tally& column : columns) all = {all.judged + column.judged, all.passed + column.passed};
    return all;
}

void add_misplaced(Check& check, Tally edges) {
    if (edges.judged > 0)
        check.measurements.push_back({fmt::format("edges over a pixel out, of {}", edges.judged), "picture",
                                      1.0 * (edges.judged - edges.passed), 0, 0, 0});
}

bool on_shadow_edge(const DrawnFrame& shot, int x, int y) {
    bool edge = false;
    for_each_texel(Window{x, y, 1, 1}.grown(1), [&](int i, int j) {
        edge = edge || shot.sees_half_sun(i, j) != shot.sees_half_sun(x, y);
    });
    return edge;
}

}  // namespace

Check check_heights(Stage& stage) {
    Check check{"A16", "Heights decoded by the shader", {}, "hardware hides the ground"};
    // Straight down from 2 m, beside the rover.
    const Scene noon = stage.viewer.scene("T10");
    const dvec2 spot = dvec2(noon.camera.eye) + dvec2(-1, 1);
    const dvec3 above = stage.frame.cartesian(spot, stage.atlas.height_m(spot).value_or(0) + 2);
    const DrawnFrame down = stage.shoot(seen_from(noon, above, {1, 0, 0, 0, -1, 0, 0, 0, -1}));
    const Tally tally = tally_pixels(down.picture, 8, [&](int x, int y) -> Verdict {
        if (down.picture.prop(x, y) > 0) return std::nullopt;
        const dvec3 point = stage.frame.map_and_height(down.point(x, y));
        const std::optional<GroundPoint> ground = stage.atlas.ground_at(point);
        return ground && std::abs(point.z - ground->height_m) < ground->texel_m / steps_per_texel;
    });
    add_share(check, "of pixels within one step", tally, 99.5);
    return check;
}

Check check_phase_bands(Stage& stage) {
    Check check{"C04", "Bands of the lamp's phase angle", {}, "no band's edge crosses the ground in T05"};
    const DrawnFrame& shot = stage.view("T05");
    const auto drawn = [&](int x, int y) -> std::optional<bool> {
        if (!shot.is_terrain(x, y) || !shot.is_terrain(x, y + 1)) return std::nullopt;
        return shot.picture.radiance(x, y) != shot.picture.radiance(x, y + 1);
    };
    // The colour changes where the angle doubles, from a quarter of a degree to 8.
    const auto band = [&](const Truth& truth) {
        const double phase_deg = degrees(angle_between(truth.view, stage.oracle.to_lamp(shot, truth)));
        return std::ilogb(std::clamp(phase_deg, 0.125, 8.0));
    };
    const auto cast = [&](int x, int y) -> std::optional<bool> {
        const std::optional<Truth> upper = stage.oracle.truth(shot, x, y);
        const std::optional<Truth> lower = stage.oracle.truth(shot, x, y + 1);
        return upper && lower ? std::optional(band(*upper) != band(*lower)) : std::nullopt;
    };
    add_misplaced(check, matching_edges(shot.picture.size, drawn, cast));
    return check;
}

Check check_skyline(Stage& stage) {
    Check check{"C11", "The skyline", {}, "no sky is in view in T05"};
    const DrawnFrame& shot = stage.view("T05");
    // The globe, beyond the site, is as sky to the oracle.
    const Bounds extent = stage.atlas.levels.back().bounds();
    const auto is_site = [&](int x, int y) {
        return shot.picture.is_ground(x, y) && extent.contains(stage.frame.map_and_height(shot.point(x, y)));
    };
    const auto drawn = [&](int x, int y) -> std::optional<bool> {
        if (shot.picture.prop(x, y) + shot.picture.prop(x, y + 1) > 0) return std::nullopt;
        return is_site(x, y) != is_site(x, y + 1);
    };
    const auto cast = [&](int x, int y) -> std::optional<bool> {
        return stage.oracle.truth(shot, x, y).has_value() != stage.oracle.truth(shot, x, y + 1).has_value();
    };
    add_misplaced(check, matching_edges(shot.picture.size, drawn, cast));
    return check;
}

Check check_shadows(Stage& stage) {
    Check check{"C12", "Lit or shadowed", {}, "too little ground is in view in T09"};
    for (const auto& [elevation, least_percent] : {std::pair{12.0, 99.5}, std::pair{1.5, 99.0}}) {
        Scene scene = stage.viewer.scene("T09");
        const dvec3 sun = bearing(azimuth_deg(sky_from_site(stage.frame, scene.time).sun), elevation);
        scene.sun.direction = sun;
        const DrawnFrame shot = stage.shoot(scene, {1280, 720});

        std::map<int, Tally> bands;  // by powers of four in distance
        std::mutex mutex;
        const Tally all = tally_pixels(shot.picture, 5, [&](int x, int y) -> Verdict {
            const auto truth = shot.is_terrain(x, y) && !on_shadow_edge(shot, x, y)
                                   ? stage.oracle.truth(shot, x, y)
                                   : std::nullopt;
            if (!truth || stage.oracle.may_meet_prop(*truth, sun)) return std::nullopt;
            const bool agrees = stage.oracle.sees(*truth, sun) == shot.sees_half_sun(x, y);
            const std::scoped_lock lock(mutex);
            bands[std::ilogb(glm::distance(truth->point, shot.eye)) / 2].add(agrees);
            return agrees;
        });
        add_share(check, fmt::format("of pixels under a {}° Sun", elevation), all, least_percent);
        for (const auto& [band, tally] : bands)
            add_share(check, fmt::format("of pixels from {} m under a {}° Sun", std::pow(4, band), elevation),
                      tally, 98, 100);
    }
    return check;
}

}  // namespace moonsite
