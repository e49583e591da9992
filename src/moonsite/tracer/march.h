// Rays against the ground, a vector of them at a time. Neighbours in a list should be neighbours in space.
#pragma once

#include "moonsite/tracer/ray.h"
#include "moonsite/tracer/tile_cache.h"

namespace moonsite {

/// What each ray is asked.
enum class Query : std::uint8_t {
    /// Metres to the first ground, or `never`.
    distance,

    /// How much steeper the ray would have to be to clear the ground. The search stops beyond `Ray::lift`,
    /// where
    /// all of the light is hidden.
    horizon,
};

/// A ray's `spread` takes its footprint no further than `widest_m`.
void march(TileReader& tiles, const Anchor& anchor, Query query, float widest_m, std::span<const Ray> rays,
           std::span<float> answers);

}  // namespace moonsite
