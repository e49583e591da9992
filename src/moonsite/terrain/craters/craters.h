// Which craters there are: those that formed, less those that a younger one buried, a DEM would have shown or
// a clearing forbids; the globe's large ones; and the user's own.
#pragma once

#include <limits>
#include <optional>

#include "moonsite/terrain/features/clearing.h"
#include "moonsite/terrain/features/placed.h"
#include "moonsite/terrain/features/population.h"
#include "moonsite/terrain/features/stamp.h"
#include "moonsite/terrain/globe/geography.h"
#include "moonsite/terrain/stored_dem.h"

namespace moonsite {

/// What a crater draws random numbers for. These values are part of every stored site's identity.
enum class CraterTrait : std::uint8_t {
    rim = 0,
    patch = 1,
    halo_outline = 2,
    halo_clumps = 3,
    lumps = 4,
    slumps = 5
};

class Craters {
public:
    /// A crater erases less of the older ground as it wears, since the soil that fills it is older ground.
    static constexpr double erases_until = 0.016;

    /// The wear by which the terraces of a complex crater have gone.
    static constexpr double terraced_until = 0.008;

    /// The home of a crater that is too sharp for any octave.
    static constexpr int no_home = std::numeric_limits<int>::min();

    /// `geography` and `dems` must outlive this.
    Craters(const Config& config, const Geography& geography, std::span<const StoredDem> dems);

    const CraterConfig& law() const { return law_; }
    const Geography& geography() const { return *geography_; }
    const std::vector<SizeClass>& classes() const { return classes_; }

    const CraterProfiles& profiles(double diameter_m) const;

    /// The most wear that any crater has.
    double most_wear() const { return most_wear_; }

    /// Visits those within `reach` of their own radii of `area`, by octave of size from the largest. Any two
    /// come in the same order whatever the area.
    void for_each_near(const Bounds& area, double reach, double min_diameter_m,
                       const std::function<void(const Crater&)>& visit) const;

    /// Those centred in `area`.
    void for_each(const Bounds& area, double min_diameter_m,
                  const std::function<void(const Crater&)>& visit) const {
        for_each_near(area, 0, min_diameter_m, visit);
    }

    Crater crater_of(const Disc& disc) const;

    /// Whether a DEM would have shown a random crater like this, wherever it lay.
    bool would_show(const StoredDem& dem, const Crater& crater) const;

    /// How many of the user's craters the DEMs have already.
    std::size_t listed_in_dems() const { return listed_in_dems_; }

    /// The coarsest octave in which it is smooth enough to upsample.
    int smooth_octave(const Crater& crater) const;

    /// The octave at which it enters the ground: that one, unless it must lie on a DEM.
    int home_of(const Crater& crater) const;

    /// From 0 to 1: how much of the older ground inside it is gone.
    double erasure(const Crater& crater) const;

    /// Whether it leaves no trace of an older crater centred inside it, of a size two octaves below its own.
    bool buries(const Crater& crater) const { return crater.wear < erases_until / 2 && erasure(crater) > 0; }

    Random random_for(const Crater& crater, CraterTrait trait) const {
        return Random(shape_key_.hashed_with(crater.id, static_cast<int>(trait)));
    }

private:
    /// An octave of size.
    struct Bin {
        double high_m = 0;
        const SizeClass* random = nullptr;
        Placed<Crater> listed{};  ///< The user's and the globe's.
    };

    double oldest_myr(double diameter_m, double diffusivity) const;
    bool shown_by_dem(const Crater& crater) const;

    CraterConfig law_;
    const Geography* geography_;
    std::span<const StoredDem> dems_;
    double narrowest_seen_m_ = std::numeric_limits<double>::infinity();  ///< By any DEM.
    int finest_resolved_octave_ = std::numeric_limits<int>::max();
    std::size_t listed_in_dems_ = 0;
    Key shape_key_;
    double least_diffusivity_;
    double most_wear_;
    CraterProfiles simple_;
    std::optional<CraterProfiles> complex_;
    std::vector<SizeClass> classes_;
    std::vector<Bin> bins_;
    std::vector<Clearing> clearings_;
};

}  // namespace moonsite
