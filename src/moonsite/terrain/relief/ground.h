// The band-limited ground. Each octave is its parent upsampled, plus a band of relief, plus the craters at
// home in it; then each DEM that has the octave, coarsest first, overwrites what it covers and pulls its
// surroundings to meet it.
#pragma once

#include "moonsite/core/lru_cache.h"
#include "moonsite/terrain/craters/crater_relief.h"
#include "moonsite/terrain/dem_roughness.h"

namespace moonsite {

class Ground {
public:
    /// The arguments must outlive this. `dems` run from coarsest to finest.
    Ground(const Relief& relief, const CraterRelief& craters, const CraterConfig& crater_law,
           std::span<const StoredDem> dems);

    /// Metres above the sphere. Without a DEM the datum is arbitrary.
    Raster<double> heights(int octave, const Window& window) const;

    /// Whether the site stores all of its DEMs that `heights` could need for this window.
    bool is_stored(int octave, Window window) const;

    /// The mean of each DEM above the ground that the coarser ones make; 0 for the first.
    const std::vector<double>& dem_offsets_m() const { return offsets_m_; }

private:
    /// A broad swell that takes up the offset between a DEM and coarser ones too coarse to see it.
    struct Swell {
        int octave;
        dvec2 centre;
        double height_m;
    };

    /// One of the versions in which an octave exists.
    struct Stage {
        enum class Kind : std::uint8_t {
            statistical,  ///< The finished parent, refined by this octave's relief and craters.
            joined,       ///< That, with each DEM up to and including `dem` laid over it.
            detail,       ///< Only what is added to `dem`: the relief and craters finer than it resolves.
        };

        Kind kind;
        int dem = 0;  ///< An index into `dems_`.

        auto operator<=>(const Stage&) const = default;
    };

    struct BlockName {
        int octave;
        int x;
        int y;
        Stage stage;

        auto operator<=>(const BlockName&) const = default;
    };

    /// The stage that `dem` is laid over.
    static Stage beneath(int dem) {
        return dem == 0 ? Stage{Stage::Kind::statistical} : Stage{Stage::Kind::joined, dem - 1};
    }
    const Geography& geography() const { return craters_->craters().geography(); }
    Stage finished() const { return beneath(static_cast<int>(dems_.size())); }

    std::shared_ptr<const Block> block(int octave, ivec2 index, Stage stage) const;
    Block refined_block(int octave, ivec2 index, Stage stage) const;
    Block joined_block(int octave, ivec2 index, int dem) const;

    /// Adds the octave's band of relief, as strong as its place calls for.
    void add_relief(int octave, ivec2 index, Stage stage, const Raster<float>& parent,
                    Raster<float>& heights) const;

    /// What multiplies each texel of that band on the DEMs; empty if that is 1 throughout.
    Raster<float> dem_gains(int octave, const Window& window, Stage stage) const;

    /// Fills `heights` from the blocks of a stage, less `base_m`.
    template <class T>
    void gather(int octave, Stage stage, double base_m, Raster<T>& heights) const;

    /// The DEM and its detail above its datum: NaN where it has no data, and empty if that is everywhere.
    Raster<float> detailed_dem(int octave, const Window& window, int dem) const;

    double mean_above_ground(const StoredDem& dem) const;
    int swell_octave(dvec2 centre) const;
    void add_swells(int octave, Raster<float>& heights) const;

    const Relief* relief_;
    const CraterRelief* craters_;
    std::span<const StoredDem> dems_;
    int top_octave_;
    double datum_m_ = 0;
    std::vector<ReliefGain> gains_;
    std::vector<double> offsets_m_;
    std::vector<Swell> swells_;
    mutable LruCache<BlockName, Block> cache_;
};

}  // namespace moonsite
