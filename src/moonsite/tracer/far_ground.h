// Most rays that leave the ground soon clear all of it, but would not know so until they had left the Moon's
// highest relief behind. One look at the distant ground, for a whole batch of points, tells each where to
// stop.
#pragma once

#include "moonsite/tracer/surface.h"

namespace moonsite {

class FarGround {
public:
    /// For rays of that `spread` that leave any of the points: along `direction`, or if there is none any
    /// way.
    FarGround(TileReader& tiles, const Anchor& anchor, std::span<const SurfacePoint> points, float spread,
              const std::optional<vec3>& direction);

    /// The metres beyond which no ground meets a ray whose elevation has that sine.
    float reach_m(float sine) const {
        for (const Ring& ring : std::span(rings_).first(count_)) {
            if (sine > ring.steepest) return ring.start_m;
        }
        return never;
    }

private:
    /// A range of distances, each twice the last, over which the rays use one level.
    struct Ring {
        float start_m;
        float steepest;  ///< The sine of the steepest ray that could meet ground here or further on.
    };

    std::array<Ring, 32> rings_{};
    std::size_t count_ = 0;
};

}  // namespace moonsite
