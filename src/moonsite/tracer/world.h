// One thread's view of a scene's ground and hardware: where rays end, and how much of a light they reach.
#pragma once

#include "moonsite/tracer/hardware.h"
#include "moonsite/tracer/march.h"

namespace moonsite {

struct World {
    TileReader tiles;
    const Hardware& hardware;
    Anchor anchor;

    /// What a ray meets, given where it meets the ground, which may be `never`. Its `spread` takes its footprint
    /// no further than `widest_m`.
    std::optional<Hardware::Hit> nearest(Ray ray, float ground_m, float widest_m = never) {
        ray.end_m = ground_m;
        if (!hardware.empty()) {
            if (auto hit = hardware.first_hit(anchor, ray)) return hit;
        }
        if (ground_m == never) return std::nullopt;
        const float footprint_m = std::max(ray.footprint_m, std::min(ray.spread * ground_m, widest_m));
        return Hardware::Hit{ground_m, ground_point(tiles, anchor, ray, ground_m, footprint_m)};
    }
};

}  // namespace moonsite
