// The laws of craters and rocks. A count is of those on a square metre that are wider than a diameter.
#pragma once

#include "moonsite/config/config.h"

namespace moonsite {

/// Craters formed in `age_gyr` (Neukum, Ivanov and Hartmann 2001), for diameters from 10 m to 300 km.
double crater_production(double age_gyr, double diameter_m);

/// Equilibrium, capped by production where the surface is too young to have reached it.
double craters_wider_than(const CraterConfig& law, double diameter_m);

/// The age that a fraction `u` of the craters formed in the last `oldest_myr` are younger than; beyond
/// 2.5 Gyr, where impacts came faster, only an age with that distribution.
double crater_age_myr(double oldest_myr, double u);

/// Smaller craters than this all wear at one rate.
inline constexpr double least_diffusing_m = 5;

/// Square metres per million years.
double diffusivity(const CraterConfig& law, double diameter_m);

/// Rim to floor at formation. `u` is uniform in (0, 1).
double fresh_depth_m(const CraterConfig& law, double diameter_m, double u);

/// A power law; or Golombek and Rapp's covered area, F(D) = k exp(-q D), as a count of discs,
/// (4 k q / pi) E2(q D) / D, with more pebbles.
double rocks_wider_than(const RockConfig& law, double diameter_m);

}  // namespace moonsite
