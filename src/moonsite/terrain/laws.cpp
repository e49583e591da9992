#include "moonsite/terrain/laws.h"

#include <array>

namespace moonsite {

double crater_production(double age_gyr, double diameter_m) {
    // Highest power first, in log10 of the diameter in km.
    constexpr std::array coefficients{5.54e-5,   8.25e-4,   -0.006809, -0.005874, 0.086850, 0.019977,
                                      -0.444058, -0.156012, 1.021521,  0.781027,  -3.557528};
    const double x = std::log10(diameter_m / 1000);
    double exponent = 0;
    for (const double a : coefficients) exponent = (exponent + a) * x;
    const double per_km2_at_1km = 5.44e-14 * std::expm1(6.93 * age_gyr) + 8.38e-4 * age_gyr;
    return per_km2_at_1km * 1e-6 * std::pow(10.0, exponent);
}

double craters_wider_than(const CraterConfig& law, double diameter_m) {
    const double equilibrium = law.equilibrium / square(diameter_m);
    if (law.surface_age_gyr == 0) return equilibrium;
    // Below its range, production continues as the inverse cube that it has there.
    constexpr double smallest_m = 10;
    const double below = std::max(smallest_m / diameter_m, 1.0);
    return std::min(equilibrium,
                    crater_production(law.surface_age_gyr, diameter_m * below) * below * below * below);
}

double rocks_wider_than(const RockConfig& law, double diameter_m) {
    const double x = law.decay_per_m * diameter_m;
    // E2 by its recurrence, or where that cancels by its asymptotic form (Abramowitz and Stegun 5.1.52).
    const double e2 =
        x < 30 ? std::exp(-x) + x * std::expint(-x) : std::exp(-x) / (x + 2) * (1 + 2 / square(x + 2));
    return 4 * law.cover * law.decay_per_m / pi * e2 / diameter_m;
}

}  // namespace moonsite
