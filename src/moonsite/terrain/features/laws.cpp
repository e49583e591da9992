#include "moonsite/terrain/features/laws.h"

#include <array>

namespace moonsite {
namespace {

// Neukum's chronology: craters over 1 km on a square kilometre, from the early and the steady flux.
constexpr double decay_per_gyr = 6.93;
double early_craters(double age_gyr) {
    return 5.44e-14 * std::expm1(decay_per_gyr * age_gyr);
}
double steady_craters(double age_gyr) {
    return 8.38e-4 * age_gyr;
}

double equilibrium_count(const CraterConfig& law, double diameter_m) {
    if (law.law == CraterLaw::power) return law.equilibrium / std::pow(diameter_m, law.exponent);
    if (law.law == CraterLaw::trask) return std::pow(10.0, -1.1) / square(diameter_m);
    // VIPER's two branches differ by 31 % at 80 m, which would heap craters there; this bridges them.
    const double large = std::clamp(std::log(diameter_m / 64) / std::log(100.0 / 64), 0.0, 1.0);
    return std::pow(29174e-6 * std::pow(diameter_m, -1.92), 1 - large) *
           std::pow(156228e-6 * std::pow(diameter_m, -2.389), large);
}

double golombek_rapp_count(const RockConfig& law, double diameter_m) {
    const double x = law.decay_per_m * diameter_m;
    // E2 by its recurrence, or where that cancels by its asymptotic form (Abramowitz and Stegun 5.1.52).
    const double e2 =
        x < 30 ? std::exp(-x) + x * std::expint(-x) : std::exp(-x) / (x + 2) * (1 + 2 / square(x + 2));
    return 4 * law.cover * law.decay_per_m / pi * e2 / diameter_m;
}

}  // namespace

double crater_production(double age_gyr, double diameter_m) {
    // Highest power first, in log10 of the diameter in km.
    constexpr std::array coefficients{5.54e-5,   8.25e-4,   -0.006809, -0.005874, 0.086850, 0.019977,
                                      -0.444058, -0.156012, 1.021521,  0.781027,  -3.557528};
    const double x = std::log10(diameter_m / 1000);
    double exponent = 0;
    for (const double a : coefficients) exponent = (exponent + a) * x;
    return (early_craters(age_gyr) + steady_craters(age_gyr)) * 1e-6 * std::pow(10.0, exponent);
}

double craters_wider_than(const CraterConfig& law, double diameter_m) {
    const double equilibrium = equilibrium_count(law, diameter_m);
    if (law.surface_age_gyr == 0) return equilibrium;
    // Below its range, production continues as the inverse cube that it has there.
    constexpr double smallest_m = 10;
    const double below = std::max(smallest_m / diameter_m, 1.0);
    return std::min(equilibrium,
                    crater_production(law.surface_age_gyr, diameter_m * below) * below * below * below);
}

double crater_age_myr(double oldest_myr, double u) {
    if (oldest_myr < 2500) return u * oldest_myr;
    const double steady = 1 / (1 + early_craters(oldest_myr / 1000) / steady_craters(oldest_myr / 1000));
    if (u <= steady) return u / steady * oldest_myr;
    return std::max(oldest_myr + 1000 / decay_per_gyr * std::log((u - steady) / (1 - steady)), 0.0);
}

double diffusivity(const CraterConfig& law, double diameter_m) {
    return law.diffusivity_m2_per_myr *
           std::pow(std::max(diameter_m, least_diffusing_m) / 1000, law.diffusivity_exponent);
}

double fresh_depth_m(const CraterConfig& law, double diameter_m, double u) {
    constexpr double small_m = 70;
    constexpr double large_m = 500;
    double ratio = law.min_depth_ratio;
    if (law.depth_law == DepthLaw::log_uniform) {
        ratio *= std::pow(law.max_depth_ratio / law.min_depth_ratio, u);
    } else if (diameter_m > small_m) {
        const double largeness = std::log(diameter_m / small_m) / std::log(large_m / small_m);
        ratio = std::lerp(ratio, law.max_depth_ratio, std::min(largeness, 1.0));
    }
    // Targets and impactors differ, the more so for craters that end within the regolith.
    if (law.depth_law == DepthLaw::by_size)
        ratio *= 1 + law.depth_scatter * (2 * u - 1) * std::min(small_m / diameter_m, 1.0);
    if (diameter_m < 5000) return ratio * diameter_m;
    return std::min(ratio * diameter_m, 1044 * std::pow(diameter_m / 1000, 0.301));  // Pike 1977, complex
}

double rocks_wider_than(const RockConfig& law, double diameter_m) {
    if (law.law == RockLaw::power) return law.per_m2_over_1m / std::pow(diameter_m, law.exponent);
    constexpr double pebble_m = 0.1;
    const double count = golombek_rapp_count(law, diameter_m);
    if (diameter_m >= pebble_m) return count;
    return std::max(
        count, golombek_rapp_count(law, pebble_m) * std::pow(pebble_m / diameter_m, law.pebble_exponent));
}

}  // namespace moonsite
