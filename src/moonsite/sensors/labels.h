// Which rock, and whose ground, a pixel shows.
#pragma once

#include "moonsite/core/lru_cache.h"
#include "moonsite/scene/camera.h"
#include "moonsite/terrain/terrain.h"
#include "moonsite/tracer/frame.h"

namespace moonsite {

/// The map position that a pixel's centre shows.
dvec2 map_position(const SiteFrame& frame, const Camera& camera, ivec2 pixel, const PixelTruth& truth);

/// Any thread may ask. `terrain` must outlive it.
class Labeller {
public:
    explicit Labeller(const Terrain& terrain) : terrain_(&terrain) {}

    /// For each pixel, the id of its rock, or 0.
    Raster<std::uint64_t> rock_ids(const Camera& camera, const Raster<PixelTruth>& truth) const;

    /// The same for one point, at that map position.
    std::uint64_t rock_id(const PixelTruth& point, dvec2 map) const;

    /// For each pixel, `Sample::provenance`; 0 where it is not ground.
    Raster<std::uint8_t> provenance(const Camera& camera, const Raster<PixelTruth>& truth) const;

private:
    struct Square {
        double texel_m;
        int x;
        int y;

        auto operator<=>(const Square&) const = default;
    };

    /// The last square that one thread read.
    struct Cursor {
        Square square{};
        std::shared_ptr<const Sample> sample{};
    };

    template <class Label, class LabelAt>
    Raster<Label> label_pixels(const Camera& camera, const Raster<PixelTruth>& truth, LabelAt label_at) const;

    std::uint64_t rock_id(Cursor& cursor, const PixelTruth& pixel, dvec2 map) const;
    const Sample& sample_round(Cursor& cursor, double texel_m, ivec2 texel, Channels channels) const;

    const Terrain* terrain_;
    mutable LruCache<Square, Sample> rock_squares_{400};
    mutable LruCache<Square, Sample> provenance_squares_{4000};
};

}  // namespace moonsite
