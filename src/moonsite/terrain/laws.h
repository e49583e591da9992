// Size-frequency laws: features per square metre that are wider than a diameter in metres.
#pragma once

#include "moonsite/config/config.h"

namespace moonsite {

/// Craters formed in `age_gyr` (Neukum, Ivanov and Hartmann 2001), for diameters from 10 m to 300 km.
double crater_production(double age_gyr, double diameter_m);

/// Equilibrium, capped by production where the surface is too young to have reached it.
double craters_wider_than(const CraterConfig& law, double diameter_m);

/// Golombek and Rapp's covered area, F(D) = k exp(-q D), as a count of discs: (4 k q / pi) E2(q D) / D.
double rocks_wider_than(const RockConfig& law, double diameter_m);

}  // namespace moonsite
