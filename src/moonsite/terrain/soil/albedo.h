// The soil's albedo. Space weathering darkens it, so what an impact or a slide has lately turned up is
// bright.
#pragma once

#include "moonsite/terrain/craters/craters.h"
#include "moonsite/terrain/soil/mosaic.h"

namespace moonsite {

inline constexpr float least_albedo = 0.5F;
inline constexpr float most_albedo = 2.5F;

class SoilAlbedo {
public:
    /// The wear by which a halo has faded.
    static constexpr double halo_until = 0.002;

    /// `craters` and `mosaics`, which run from coarsest to finest, must outlive this.
    SoilAlbedo(const AlbedoConfig& law, const Craters& craters, std::span<const StoredDem> mosaics = {});

    const std::vector<AlbedoMosaic>& mosaics() const { return mosaics_; }

    /// The brightening at a crater's rim. A small one turns up only soil that is weathered already, and even
    /// a large one's rays are gone in about a billion years.
    double halo(const Crater& crater) const {
        const double freshness = crater.freshness(halo_until);
        if (freshness == 0) return 0;
        return law_.halo * freshness * crater.diameter_m / (crater.diameter_m + 10) *
               std::exp(-crater.age_myr / 500);
    }

    /// Relative to the Hapke set's; on every lattice its mean is 1 near the site, or that of a mosaic.
    Raster<float> sample(const Grid& grid, const Window& window) const;

private:
    struct Cohort {
        double diameter_m;
        double brightening;
    };

    /// The mean brightening by the craters from this size up.
    double brightening_from(double diameter_m) const;

    void add_crater(const Crater& crater, const Grid& grid, Raster<float>& albedo) const;

    /// The globe's markings, and over them the mosaics.
    void multiply_by_maps(const Grid& grid, Raster<float>& albedo) const;

    double wall(const Crater& crater) const { return law_.wall * crater.freshness(0.03); }

    AlbedoConfig law_;
    const Craters* craters_;
    std::vector<AlbedoMosaic> mosaics_;
    WornProfile halo_;
    WornProfile wall_;
    WornProfile patch_;
    double halo_over_patch_;  ///< In area.
    std::vector<Cohort> cohorts_;
};

}  // namespace moonsite
