#include "moonsite/geo/skyline.h"

#include "moonsite/core/parallel.h"

namespace moonsite {

double Skyline::clearance_deg(const dvec3& direction) const {
    const double azimuth = azimuth_deg(direction);
    const int before = floor_int(azimuth);
    return elevation_deg(direction) - std::lerp(elevations_deg.at(before % 360),
                                                elevations_deg.at((before + 1) % 360), azimuth - before);
}

Skyline trace_skyline(const SiteFrame& frame, const HeightField& ground, const dvec3& eye) {
    const dvec3 from = frame.cartesian(eye, eye.z);
    Skyline skyline{std::vector<double>(360)};
    parallel_for(360, [&](std::size_t azimuth) {
        const dvec2 heading = bearing(static_cast<double>(azimuth), 0);
        dvec3 highest(0, 0, -1);
        double distance = 1;
        while (const auto point = ground(dvec2(eye) + heading * distance)) {
            const dvec3 sight =
                glm::normalize(frame.cartesian(dvec2(eye) + heading * distance, point->height_m) - from);
            if (sight.z > highest.z) highest = sight;
            distance *= 1.01;
        }
        skyline.elevations_deg[azimuth] = std::round(elevation_deg(highest) * 1000) / 1000;
    });
    return skyline;
}

}  // namespace moonsite
