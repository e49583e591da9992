#include "moonsite/terrain/craters/ruggedness.h"

namespace moonsite {
namespace {

// The wear by which each has gone.
constexpr double lumpy_until = 0.03;
constexpr double rubbly_until = 0.045;
constexpr double slumped_until = 0.03;

/// From 0 to 1: how much of a wave a lattice holds.
double shown(double wavelength_texels) {
    constexpr double shortest = 3.5;
    constexpr double whole_from = 6;
    return smooth_step((wavelength_texels - shortest) / (whole_from - shortest));
}

/// Falls from 1 when new to 0 at a wear of `until`.
double unworn(const Crater& crater, double until) {
    return square(std::max(1 - crater.wear / until, 0.0));
}

double ruggedness_of(const CraterConfig& law, const Crater& crater) {
    constexpr double more_if_complex = 1.6;
    return law.ruggedness * (crater.diameter_m >= least_complex_m ? more_if_complex : 1);
}

dvec2 random_bearing(Random& random) {
    return glm::normalize(dvec2{random.uniform(-1, 1), random.uniform(-1, 1)});
}

/// Equally many in each octave, longest first, so that a finer lattice only adds to the list.
void add_waves(Random random, double strength, double radius_texels, Lumps& lumps) {
    constexpr int most = 21;
    constexpr double longest_radii = 1;
    constexpr double shortening = 0.9057;  // seven to an octave
    constexpr double weakening = 0.885;    // faster, or the shortest would show as stripes
    constexpr double longest_size = 0.016;
    constexpr dvec2 golden_turn(-0.7373689, 0.6754903);  // spreads any run of waves over all directions
    if (shown(longest_radii * radius_texels) == 0) return;

    lumps.waves.reserve(most);
    dvec2 direction = random_bearing(random);
    double size = strength * longest_size;
    double wavelength = longest_radii;
    for (int i = 0; i < most && shown(wavelength * radius_texels) > 0; ++i, wavelength *= shortening) {
        const dvec2 parts = random_bearing(random) * (size * shown(wavelength * radius_texels));
        lumps.waves.push_back({direction / wavelength, static_cast<float>(random.uniform()),
                               static_cast<float>(parts.x), static_cast<float>(parts.y)});
        size *= weakening;
        direction = direction * golden_turn.x + dvec2(-direction.y, direction.x) * golden_turn.y;
    }
}

/// A slump takes a bite out of the rim, and heaps it at the foot of the wall.
void add_slumps(Random random, double strength, int count, double radius_texels, Lumps& lumps) {
    constexpr double heap_at_radii = 0.45;
    constexpr double bite_per_width = 0.24;
    constexpr double heap_per_width = 0.45;
    for (int i = 0; i < count; ++i) {
        const dvec2 outward = random_bearing(random);
        const double width = random.uniform(0.22, 0.5);
        const double size = strength * width * random.uniform(0.2, 1) * shown(2 * width * radius_texels);
        if (size == 0) continue;
        lumps.bulges.push_back(
            {outward, static_cast<float>(1 / square(width)), static_cast<float>(-bite_per_width * size), 0});
        lumps.bulges.push_back({heap_at_radii * outward, static_cast<float>(1 / square(0.8 * width)), 0,
                                static_cast<float>(heap_per_width * size)});
    }
}

/// Half on the floor, whole on the rim, and half again at 1.5 radii.
const WornProfile& rubble_profile() {
    constexpr double reach = 2.1;
    static const WornProfile profile = WornProfile::tabulated(
        reach, [](double r) { return (0.45 + 1.7 * r * r) * std::pow(1 - square(r / reach), 3); });
    return profile;
}

}  // namespace

Lumps lumps_of(const Craters& craters, const Crater& crater, double texel_m) {
    const CraterConfig& law = craters.law();
    const double radius_texels =
        crater.radius_m() / std::max(texel_m, std::ldexp(1.0, craters.smooth_octave(crater)));
    Lumps lumps;
    if (law.ruggedness > 0) {
        add_waves(craters.random_for(crater, CraterTrait::lumps),
                  ruggedness_of(law, crater) * unworn(crater, lumpy_until), radius_texels, lumps);
    }

    // Only walls that reach well below the soil are high enough to fail.
    constexpr double slumps_from_m = 150;
    constexpr double wholly_from_m = 1500;
    if (law.slumping == 0 || crater.diameter_m <= slumps_from_m) return lumps;
    const bool complex = crater.diameter_m >= least_complex_m;
    const double largeness =
        std::log(crater.diameter_m / slumps_from_m) / std::log(wholly_from_m / slumps_from_m);
    add_slumps(craters.random_for(crater, CraterTrait::slumps),
               law.slumping * unworn(crater, slumped_until) * std::min(largeness, 1.0), complex ? 6 : 3,
               radius_texels, lumps);
    if (!complex) return lumps;
    lumps.terracing = static_cast<float>(law.slumping * unworn(crater, Craters::terraced_until) *
                                         shown(radius_texels / Lumps::terraces_per_radius));
    lumps.at_centre = 1;  // which breaks up the peak
    return lumps;
}

Raster<float> rubble_slopes(const Craters& craters, int octave, const Window& window) {
    constexpr int octaves = 4;  // below a crater's home
    constexpr double kept_per_octave = 0.8;
    constexpr double slope_per_depth_ratio = 0.2;
    constexpr double least_texels = 16;
    constexpr double least_slope = 0.005;
    Raster<float> slopes;
    if (craters.law().ruggedness == 0) return slopes;

    const Grid grid = Grid::of_octave(octave);
    const WornProfile& profile = rubble_profile();
    craters.for_each_near(
        grid.bounds(window), profile.reach, least_texels * grid.texel_m, [&](const Crater& crater) {
            const int below_home = craters.smooth_octave(crater) - octave;
            if (crater.is_in_dem || below_home < 1 || below_home > octaves) return;
            // A complex crater is shallow because it collapsed, and is less smooth than that suggests.
            const double depth_ratio = crater.depth_m / crater.diameter_m *
                                       std::max(std::cbrt(crater.diameter_m / least_complex_m), 1.0);
            const double slope = ruggedness_of(craters.law(), crater) * slope_per_depth_ratio * depth_ratio *
                                 unworn(crater, rubbly_until) * std::pow(kept_per_octave, below_home - 1);
            if (slope < least_slope) return;
            if (slopes.empty()) slopes = {window, 0};
            add_profile(slopes,
                        {grid.index(crater.position), crater.radius_m() / grid.texel_m, profile.reach},
                        profile, slope);
        });
    return slopes;
}

}  // namespace moonsite
