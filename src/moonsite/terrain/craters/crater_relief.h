// Craters as heights. Each enters the ground at its home octave. On coarser lattices, and on all if its rim
// is sharp, it is drawn at the output texel instead.
#pragma once

#include "moonsite/terrain/craters/craters.h"
#include "moonsite/terrain/relief/block.h"

namespace moonsite {

/// Harmonic n of the outline is up to `amplitude` / n in each phase, less what `wear` has rounded off.
Outline random_outline(Random random, double amplitude, double wear);

/// No such outline stretches a profile more.
double most_stretch(double amplitude);

class CraterRelief {
public:
    /// A lattice shows the craters that are at least this many of its texels wide.
    static constexpr double least_texels = 2;

    /// The ground of an octave, from which a crater that erases takes its datum.
    using CoarserGround = std::function<Raster<double>(int octave, const Window&)>;

    /// The arguments must outlive this.
    CraterRelief(const Craters& craters, std::span<const StoredDem> dems);

    const Craters& craters() const { return *craters_; }

    /// Adds those whose home is `octave`.
    void add_to_ground(int octave, Block& block, const CoarserGround& coarser) const;

    /// What is to be added to `ground`, which is of `octave`, for those that `grid` shows and it lacks.
    Raster<float> detail_at_output(int octave, const Grid& grid, const Raster<double>& ground,
                                   const CoarserGround& coarser) const;

    /// Craters lower the ground on average. These are the heights that put the datum back after each of the
    /// above.
    double ground_lift_m(int octave) const;
    double output_lift_m(int octave, const Grid& grid) const;

private:
    /// A slice of the population, of one size and age.
    struct Cohort {
        Crater crater;
        int home;
        double lowering_m;   ///< The mean height that it takes from the ground.
        bool is_everywhere;  ///< No DEM leaves it out.
    };

    /// The craters that are drawn together on one lattice.
    struct Pass {
        Grid grid;
        int finest_home;
        int coarsest_home;
        double min_diameter_m;
        double blur_m;  ///< Against aliasing.
    };

    /// `beneath(x, y)` is the height that `heights` are above.
    template <class Beneath>
    void add(const Pass& pass, Raster<float>& heights, Beneath beneath, const CoarserGround& coarser) const;
    void stamp(const Crater& crater, const Pass& pass, Raster<float>& heights) const;

    const Craters* craters_;
    std::span<const StoredDem> dems_;
    std::vector<Cohort> cohorts_;
    double reach_;  ///< In radii, of any crater in any pass.
};

}  // namespace moonsite
