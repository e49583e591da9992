// The band-limited ground. Each octave is its parent upsampled, plus a band of relief, plus the craters at
// home in it; then each DEM that has the octave, coarsest first, overwrites what it covers and pulls its
// surroundings to meet it.
#pragma once

#include "moonsite/terrain/craters/crater_relief.h"
#include "moonsite/terrain/relief/block_cache.h"
#include "moonsite/terrain/relief/relief.h"

namespace moonsite {

class Ground {
public:
    /// The arguments must outlive this. `dems` run from coarsest to finest.
    Ground(const Relief& relief, const CraterRelief& craters, std::span<const StoredDem> dems);

    /// Metres above the sphere. Without a DEM the datum is arbitrary.
    Raster<double> heights(int octave, const Window& window) const;

    /// The mean of each DEM above the ground that the coarser ones make; 0 for the first.
    const std::vector<double>& dem_offsets_m() const { return offsets_m_; }

private:
    /// A broad swell that takes up the offset between a DEM and coarser ones too coarse to see it.
    struct Swell {
        int octave;
        dvec2 centre;
        double height_m;
    };

    /// Which version of an octave. From 0 up, the ground with that many DEMs applied; coarser octaves always
    /// have them all. Below 0, only the detail to be added to one DEM, which is everything finer than it
    /// resolves.
    using Stage = int;
    static Stage detail_for(int dem) { return -1 - dem; }
    Stage finished() const { return static_cast<Stage>(dems_.size()); }

    std::shared_ptr<const Block> block(int octave, ivec2 index, Stage stage) const;
    Block statistical_block(int octave, ivec2 index, Stage stage) const;
    Block joined_block(int octave, ivec2 index, int dem) const;
    void add_swells(int octave, Raster<float>& heights) const;

    /// The DEM and its detail above its datum: NaN where it has no data, and empty if that is everywhere.
    Raster<float> detailed_dem(int octave, const Window& window, int dem) const;

    template <class T>
    void gather(int octave, Stage stage, double base_m, Raster<T>& heights) const;

    double mean_above_ground(const StoredDem& dem) const;

    const Relief* relief_;
    const CraterRelief* craters_;
    std::span<const StoredDem> dems_;
    int top_octave_;
    double datum_m_ = 0;
    std::vector<double> offsets_m_;
    std::vector<Swell> swells_;
    mutable BlockCache cache_{400};
};

}  // namespace moonsite
