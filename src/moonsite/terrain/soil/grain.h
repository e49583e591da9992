// The soil's grain: its relief below the terrain's finest octave, with its clods and pebbles.
//
// It is the sum of two layers. Each is laid like bricks, from squares that are cut out of one swatch at
// random and mirrored at random. A square fades out in its last centimetre, where the other layer hides the
// joint. So nothing repeats, and a shader finds the same grain in one image: see shaders/grain.glsl.
#pragma once

#include <mutex>

#include "moonsite/core/lru_cache.h"
#include "moonsite/terrain/soil/albedo.h"
#include "moonsite/terrain/soil/swatch.h"

namespace moonsite {

inline bool has_grain(const ReliefConfig& law) {
    return law.clods_per_m2 > 0 || law.grain_slope_deg > 0;
}

/// It chooses the squares.
inline std::uint32_t grain_seed(const Config& config) {
    return static_cast<std::uint32_t>(Key(config.seed, Layer::grain).bits());
}

/// Any thread may ask.
class Grain {
public:
    static constexpr double square_m = 0.5;
    static constexpr double fade_m = 0.01;

    /// What an impact has lately turned up is both bright and cloddy. So the grain's height is multiplied by
    /// a strength, which is 1 at the mean albedo and rises with it between these limits. They are assumed.
    static constexpr float strength_per_albedo = 3;
    static constexpr float least_strength = 0.6F;
    static constexpr float most_strength = 1.3F;

    /// `albedo` must outlive this.
    Grain(const Config& config, const SoilAlbedo& albedo);

    bool exists() const { return has_grain(law_); }
    bool shows_on(const Grid& grid) const {
        return exists() && std::ilogb(grid.texel_m) <= Swatch::coarsest_octave;
    }

    /// Made on first use.
    const Swatch& swatch(int octave) const;

    /// The grid must show it. The variance is that at a strength of 1.
    Swatch sample(const Grid& grid, const Window& window) const;

private:
    void add_layer(int layer, int octave, Swatch& sum) const;
    void strengthen_where_fresh(const Grid& grid, Raster<float>& heights) const;
    Raster<float> strengths(const Window& window) const;

    struct LazySwatch {
        std::once_flag made;
        Swatch swatch;
    };

    ReliefConfig law_;
    Key key_;
    std::uint32_t seed_;
    const SoilAlbedo* albedo_;
    mutable std::array<LazySwatch, Swatch::octave_count> swatches_;
    mutable LruCache<std::pair<int, int>, Raster<float>> albedo_blocks_{1024};
};

}  // namespace moonsite
