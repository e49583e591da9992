#pragma once

#include <cstdint>

#include "moonsite/core/math.h"

namespace moonsite {

struct Crater {
    std::uint64_t id;
    dvec2 position;
    double diameter_m;  ///< Rim to rim at formation; wear widens it.
    double depth_m;     ///< Rim to floor at formation.
    double wear;        ///< Diffusivity * age / diameter^2.
    double age_myr;
    bool has_ejecta = true;  ///< False for one of the user's that was given no age.
    bool is_in_dem = false;  ///< One of the user's that a DEM has already, and that is not dug again.

    double radius_m() const { return diameter_m / 2; }

    /// Falls from 1 when new to 0 at a wear of `until`.
    double freshness(double until) const { return has_ejecta ? square(std::max(1 - wear / until, 0.0)) : 0; }
};

struct Rock {
    std::uint64_t id;
    dvec2 position;
    double diameter_m;
    double height_m;  ///< At its centre, above the ground there.
};

}  // namespace moonsite
