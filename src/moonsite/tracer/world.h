#pragma once

#include "moonsite/tracer/hardware.h"
#include "moonsite/tracer/march.h"

namespace moonsite {

/// One thread's view of a scene's ground and hardware.
struct World {
    TileReader& tiles;
    const Hardware& hardware;
    Anchor anchor;

    /// Sets `points` to what the rays meet, in no particular order, given the distances to the ground that
    /// `march` found with the same `widest_m`. Where a prop is nearer, that distance becomes `never`.
    void meet(std::span<const Ray> rays, std::span<float> grounds_m, float widest_m,
              std::vector<SurfacePoint>& points) {
        points.clear();
        for (std::uint32_t i = 0; i < rays.size() && !hardware.empty(); ++i) {
            Ray to_ground = rays[i];
            to_ground.end_m = grounds_m[i];
            if (const std::optional<SurfacePoint> point = hardware.first_hit(anchor, to_ground)) {
                points.emplace_back(*point).ray = i;
                grounds_m[i] = never;
            }
        }
        add_ground_points(tiles, anchor, widest_m, rays, grounds_m, points);
    }
};

}  // namespace moonsite
