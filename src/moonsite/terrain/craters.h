// Craters. Each enters the ground at its home octave, the coarsest in which it is smooth enough to upsample.
// On coarser lattices, and on all if its rim is sharp, it is drawn at the output texel instead.
#pragma once

#include <span>

#include "moonsite/terrain/crater_profile.h"
#include "moonsite/terrain/population.h"
#include "moonsite/terrain/stored_dem.h"

namespace moonsite {

struct Crater {
    std::uint64_t id;
    dvec2 position;
    double diameter_m;  ///< Rim to rim at formation; wear widens it.
    double depth_m;     ///< Rim to floor at formation.
    double wear;        ///< Diffusivity * age / diameter^2.
    double age_myr;
};

class Craters {
public:
    /// A lattice shows the craters that are at least this many of its texels wide.
    static constexpr double least_texels = 2;

    /// There are none where a DEM would have shown them. `dems` must outlive this.
    Craters(const Config& config, std::span<const StoredDem> dems);

    const std::vector<SizeClass>& classes() const { return classes_; }
    const CraterProfiles& profiles() const { return profiles_; }

    /// Those centred in `area`, largest class first.
    void for_each(const Bounds& area, double min_diameter_m,
                  const std::function<void(const Crater&)>& visit) const;

    /// Adds those whose home is `octave`.
    void add_to_ground(int octave, Raster<float>& heights) const;

    /// Adds those that `grid` shows and the ground of `octave` does not yet hold.
    void add_at_output(int octave, const Grid& grid, Raster<float>& heights) const;

    /// Craters lower the ground on average. These are the heights that put the datum back after each of the
    /// above.
    double ground_lift_m(int octave) const;
    double output_lift_m(int octave, const Grid& grid) const;

private:
    /// A slice of the population, for expectations.
    struct Cohort {
        double diameter_m;
        int home;
        double lowering_m;
    };

    struct HomeRange {
        int finest;
        int coarsest;
    };

    Crater crater_of(const Disc& disc) const;
    int home_of(const Crater& crater) const;
    bool shown_by_dem(const Crater& crater, int home) const;
    double reach_of(double wear) const;
    void add(const Grid& grid, HomeRange homes, double blur_m, Raster<float>& heights) const;

    CraterConfig law_;
    std::span<const StoredDem> dems_;
    CraterProfiles profiles_;
    std::vector<SizeClass> classes_;
    std::vector<HomeRange> homes_;
    std::vector<Cohort> cohorts_;
};

}  // namespace moonsite
