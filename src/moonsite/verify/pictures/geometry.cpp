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
    const TracedFrame traced = stage.trace(down.scene);
    const Tally tally = tally_pixels(down.picture, 8, [&](int x, int y) -> Verdict {
        if (down.picture.prop(x, y) > 0 || traced.is_solid_rock(x, y)) return std::nullopt;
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
    const TracedFrame& traced = stage.traced_view("T05");
    const auto band = [&](int x, int y) {
        const dvec3 point = traced.point(x, y);
        const double phase =
            angle_between(traced.scene.camera.eye - point, traced.scene.lamps.at(0).position - point);
        return std::ilogb(std::clamp(degrees(phase), 0.125, 8.0));
    };
    const auto cast = [&](int x, int y) -> std::optional<bool> {
        if (!traced.is_terrain(x, y) || !traced.is_terrain(x, y + 1)) return std::nullopt;
        return band(x, y) != band(x, y + 1);
    };
    add_misplaced(check, matching_edges(shot.picture.size, drawn, cast));
    return check;
}

Check check_skyline(Stage& stage) {
    Check check{"C11", "The skyline", {}, "no sky is in view in T05"};
    const DrawnFrame& shot = stage.view("T05");
    // The globe, beyond the site, is as sky to a tracer of the atlas.
    const Bounds extent = stage.atlas.levels.back().bounds();
    const auto is_site = [&](int x, int y) {
        return shot.picture.is_ground(x, y) && extent.contains(stage.frame.map_and_height(shot.point(x, y)));
    };
    const auto drawn = [&](int x, int y) -> std::optional<bool> {
        if (shot.picture.prop(x, y) + shot.picture.prop(x, y + 1) > 0) return std::nullopt;
        return is_site(x, y) != is_site(x, y + 1);
    };
    const TracedFrame& traced = stage.traced_view("T05");
    const auto cast = [&](int x, int y) -> std::optional<bool> {
        if (traced.truth(x, y).prop + traced.truth(x, y + 1).prop > 0) return std::nullopt;
        return traced.is_terrain(x, y) != traced.is_terrain(x, y + 1);
    };
    add_misplaced(check, matching_edges(shot.picture.size, drawn, cast));
    return check;
}

Check check_shadows(Stage& stage) {
    Check check{"C12", "Lit or shadowed", {}, "too little ground is in view in T09"};
    for (const auto& [elevation, least_percent] : {std::pair{12.0, 99.5}, std::pair{1.5, 99.0}}) {
        Scene scene = stage.planned("T09");
        scene.sun.direction = bearing(azimuth_deg(scene.sun.direction), elevation);
        const DrawnFrame shot = stage.shoot(scene, {1280, 720});
        const TracedFrame traced = stage.trace(shot.scene);

        std::map<int, Tally> bands;  // by powers of four in distance
        std::mutex mutex;
        const Tally all = tally_pixels(shot.picture, 5, [&](int x, int y) -> Verdict {
            if (!shot.is_terrain(x, y) || !traced.is_terrain(x, y) || on_shadow_edge(shot, x, y))
                return std::nullopt;
            const bool agrees = (traced.truth(x, y).sunlit > 0.5) == shot.sees_half_sun(x, y);
            const std::scoped_lock lock(mutex);
            bands[std::ilogb(traced.truth(x, y).distance_m) / 2].add(agrees);
            return agrees;
        });
        add_share(check, fmt::format("of pixels under a {}° Sun", elevation), all, least_percent);
        for (const auto& [band, tally] : bands)
            add_share(check, fmt::format("of pixels from {} m under a {}° Sun", std::pow(4, band), elevation),
                      tally, 98, 100);
    }

    // Down-Sun, most of each shadow hides behind what casts it. From above, its whole length shows.
    Scene above = stage.planned("T09");
    above.sun.direction = bearing(azimuth_deg(above.sun.direction), 12);
    const DrawnFrame shot =
        stage.shoot(seen_from(above, above.camera.eye + dvec3(0, 0, 6), camera_axes(attitude(0, -90, 0))));
    const TracedFrame traced = stage.trace(shot.scene);
    const Tally overlap = tally_pixels(shot.picture, 1, [&](int x, int y) -> Verdict {
        const bool drawn_dark = !shot.sees_half_sun(x, y);
        const bool traced_dark = traced.truth(x, y).sunlit <= 0.5;
        return traced.is_terrain(x, y) && (drawn_dark || traced_dark) ? Verdict(drawn_dark == traced_dark)
                                                                      : std::nullopt;
    });
    add_share(check, "of the shadows' area from above", overlap, 95);
    return check;
}

}  // namespace moonsite
