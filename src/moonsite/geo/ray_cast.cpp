#include "moonsite/geo/ray_cast.h"

namespace moonsite {

std::optional<double> cast_ray(const SiteFrame& frame, const HeightField& ground, const dvec3& origin,
                               const dvec3& direction) {
    constexpr double steepest = 8;  // the side of a rock
    const auto clearance = [&](double distance) -> std::optional<GroundPoint> {
        const dvec3 point = frame.map_and_height(origin + direction * distance);
        std::optional<GroundPoint> below = ground(point);
        if (below) below->height_m = point.z - below->height_m;
        return below;
    };
    double before = 0;
    double distance = 0;
    while (const auto above = clearance(distance)) {
        if (above->height_m < 0) {
            for (int halving = 0; halving < 24; ++halving) {
                const double middle = (before + distance) / 2;
                (clearance(middle).value_or(*above).height_m < 0 ? distance : before) = middle;
            }
            return distance;
        }
        before = distance;
        distance += std::max(above->texel_m / 4, above->height_m / steepest);
    }
    return std::nullopt;
}

}  // namespace moonsite
