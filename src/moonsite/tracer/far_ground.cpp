#include "moonsite/tracer/far_ground.h"

#include <ranges>

namespace moonsite {

FarGround::FarGround(TileReader& tiles, const Anchor& anchor, std::span<const SurfacePoint> points,
                     float spread, const std::optional<vec3>& direction) {
    const TileCache& cache = tiles.cache();
    if (points.empty() || cache.source().detail != Detail::blended) return;
    vec3 low = points[0].position;
    vec3 high = low;
    float lowest_m = never;
    float widest_m = 0;
    for (const SurfacePoint& point : points) {
        low = glm::min(low, point.position);
        high = glm::max(high, point.position);
        lowest_m = std::min(lowest_m, point.height_m);
        widest_m = std::max(widest_m, point.footprint_m);
    }
    if (widest_m >= coarsest_rough_m) return;
    const dvec3 middle = (low + high) / 2.0F;
    const double radius_m = glm::distance(low, high) / 2;

    // The Moon falls away beneath a level ray by at least this times the square of the distance.
    constexpr double curvature = 1 / (2.2 * moon_radius_m);
    const double clear_m =
        std::sqrt(std::max(cache.source().frame.origin_height_m() + ceiling_m - lowest_m, 0.0) / curvature);

    // Rings start where the spread, and no longer a point's own footprint, sets every ray's level.
    const auto map_at = [&](double distance_m) {
        return anchor.on_map(middle + dvec3(direction.value_or(vec3(0))) * distance_m).map;
    };
    double start_m = cache.lattice(cache.level_for(widest_m) + 1).texel_m / spread;
    for (dvec2 from = map_at(start_m); start_m < clear_m; start_m *= 2) {
        const double end_m = std::min(2 * start_m, clear_m);
        const dvec2 to = map_at(end_m);
        const double margin_m =
            1.02 * (radius_m + (direction ? curvature * square(end_m - start_m) / 3 : end_m));
        const int level =
            cache.level_for(std::min(static_cast<float>(1.01 * spread * start_m), coarsest_rough_m));
        const Bounds area = Bounds{glm::min(from, to), glm::max(from, to)}.grown(margin_m);
        const double rise_m = tiles.highest(level, area, direction ? 4 : 5).ground_m - lowest_m;
        rings_.at(count_++) = {
            static_cast<float>(start_m),
            static_cast<float>(rise_m / (rise_m > 0 ? start_m : end_m) - curvature * start_m)};
        from = to;
    }

    // Only a ray that climbs is sure to stay above the ceiling beyond the last ring.
    float steepest = 0;
    for (Ring& ring : std::views::reverse(std::span(rings_).first(count_)))
        ring.steepest = steepest = std::max(steepest, ring.steepest);
}

}  // namespace moonsite
