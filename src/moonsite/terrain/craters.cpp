#include "moonsite/terrain/craters.h"

#include <limits>

#include "moonsite/terrain/laws.h"
#include "moonsite/terrain/stamp.h"

namespace moonsite {
namespace {

constexpr int no_home = std::numeric_limits<int>::min();

double depth_ratio(const CraterConfig& law, double diameter_m, double u) {
    if (law.depth_law == "log_uniform")
        return law.min_depth_ratio * std::pow(law.max_depth_ratio / law.min_depth_ratio, u);
    constexpr double small_m = 70;
    constexpr double large_m = 500;
    if (diameter_m <= small_m) return law.min_depth_ratio;
    const double largeness = std::min(std::log(diameter_m / small_m) / std::log(large_m / small_m), 1.0);
    return std::lerp(law.min_depth_ratio, law.max_depth_ratio, largeness);
}

double blur_as_wear(double blur_m, double diameter_m) {
    return square(blur_m / diameter_m) / 2;
}

}  // namespace

Craters::Craters(const Config& config, std::span<const StoredDem> dems)
    : law_(config.craters),
      dems_(dems),
      profiles_(law_),
      classes_(size_classes(config.seed, Layer::craters, law_.min_diameter_m, law_.max_diameter_m,
                            [&](double d) { return craters_wider_than(law_, d); })) {
    const auto typical = [&](double diameter, double oldness, double deepness) {
        return crater_of({0, {}, diameter, {oldness, deepness}});
    };
    constexpr int strata = 8;
    for (const SizeClass& sizes : classes_) {
        homes_.push_back({home_of(typical(sizes.low_m(), 0, 0)), home_of(typical(sizes.high_m(), 1, 0))});
        for_each_texel({0, 0, strata, strata}, [&](int i, int j) {
            const double u = (j + 0.5) / strata;
            const Crater crater = typical(sizes.diameter((i + 0.5) / strata), u, u);
            const double volume = profiles_.fresh().volume() * crater.depth_m * square(crater.diameter_m / 2);
            cohorts_.push_back(
                {crater.diameter_m, home_of(crater), -volume * sizes.per_m2() / square(strata)});
        });
    }
}

Crater Craters::crater_of(const Disc& disc) const {
    const double d = disc.diameter_m;
    double oldest_myr = law_.max_wear * d * d / law_.diffusivity_m2_per_myr;
    if (law_.surface_age_gyr > 0) oldest_myr = std::min(oldest_myr, 1000 * law_.surface_age_gyr);
    const double age_myr = disc.variates[0] * oldest_myr;
    const double wear = std::max(age_myr * law_.diffusivity_m2_per_myr / (d * d), CraterProfiles::least_wear);
    return {
        disc.id, disc.position, d, d * depth_ratio(law_, d, disc.variates[1]), law_.max_wear > 0 ? wear : 0,
        age_myr};
}

int Craters::home_of(const Crater& crater) const {
    if (crater.wear == 0) return no_home;
    // Wear has blurred it by D sqrt(2 wear). At 1.5 texels, under 1 % of it is left beyond the band's limit.
    int home = std::ilogb(crater.diameter_m * std::min(std::sqrt(2 * crater.wear) / 1.5, 0.25));
    for (const StoredDem& dem : dems_) {
        if (crater.diameter_m < dem.smallest_crater_m()) home = std::min(home, dem.resolved_octave() - 1);
    }
    return home;
}

bool Craters::shown_by_dem(const Crater& crater, int home) const {
    return std::ranges::any_of(dems_, [&](const StoredDem& dem) {
        if (crater.diameter_m < dem.smallest_crater_m()) return false;
        // A DEM overwrites its own octaves, so the skirt of a crater at home in one of them can do no harm.
        const double radii = home >= dem.resolved_octave() ? 1 : reach_of(crater.wear);
        return dem.touches(crater.position, radii * crater.diameter_m / 2);
    });
}

double Craters::reach_of(double wear) const {
    return wear < CraterProfiles::least_wear ? profiles_.fresh().reach : profiles_.worn(wear).reach;
}

void Craters::for_each(const Bounds& area, double min_diameter_m,
                       const std::function<void(const Crater&)>& visit) const {
    for (const SizeClass& sizes : classes_) {
        if (sizes.high_m() <= min_diameter_m) break;
        sizes.for_each(area, [&](const Disc& disc) {
            if (disc.diameter_m < min_diameter_m) return;
            const Crater crater = crater_of(disc);
            if (!shown_by_dem(crater, home_of(crater))) visit(crater);
        });
    }
}

void Craters::add(const Grid& grid, HomeRange homes, double blur_m, Raster<float>& heights) const {
    const double smallest_m = least_texels * grid.texel_m;
    for (std::size_t c = 0; c < classes_.size() && classes_[c].high_m() > smallest_m; ++c) {
        if (homes_[c].finest > homes.coarsest || homes_[c].coarsest < homes.finest) continue;
        const SizeClass& sizes = classes_[c];
        const double most_wear = law_.max_wear + blur_as_wear(blur_m, std::max(sizes.low_m(), smallest_m));
        const double reach_m = profiles_.reach_up_to(most_wear) * sizes.high_m() / 2;
        sizes.for_each(grid.bounds(heights.window()).grown(reach_m), [&](const Disc& disc) {
            if (disc.diameter_m < smallest_m) return;
            const Crater crater = crater_of(disc);
            const int home = home_of(crater);
            if (home < homes.finest || home > homes.coarsest || shown_by_dem(crater, home)) return;

            const double wear = crater.wear + blur_as_wear(blur_m, crater.diameter_m);
            const auto draw = [&](const auto& profile) {
                const Footprint footprint{grid.index(crater.position), crater.diameter_m / 2 / grid.texel_m,
                                          profile.reach};
                add_crater(heights, footprint, profile, crater.depth_m);
            };
            wear < CraterProfiles::least_wear ? draw(profiles_.fresh()) : draw(profiles_.worn(wear));
        });
    }
}

void Craters::add_to_ground(int octave, Raster<float>& heights) const {
    add(Grid::of_octave(octave), {octave, octave}, 0, heights);
}

void Craters::add_at_output(int octave, const Grid& grid, Raster<float>& heights) const {
    add(grid, {no_home, octave - 1}, grid.texel_m / 2, heights);
}

double Craters::ground_lift_m(int octave) const {
    double lift = 0;
    for (const Cohort& cohort : cohorts_) {
        const auto leaves_out = [&](const StoredDem& dem) {
            return octave < dem.resolved_octave() && cohort.diameter_m >= dem.smallest_crater_m();
        };
        if (cohort.home == octave && std::ranges::none_of(dems_, leaves_out)) lift += cohort.lowering_m;
    }
    return lift;
}

double Craters::output_lift_m(int octave, const Grid& grid) const {
    // Only the craters that every DEM lacks are present everywhere; lifting for others would raise the DEM
    // itself.
    double largest_m = std::numeric_limits<double>::infinity();
    for (const StoredDem& dem : dems_) largest_m = std::min(largest_m, dem.smallest_crater_m());
    double lift = 0;
    for (const Cohort& cohort : cohorts_) {
        const bool shown = cohort.diameter_m >= least_texels * grid.texel_m && cohort.diameter_m < largest_m;
        lift += shown && cohort.home < octave ? cohort.lowering_m : 0;
    }
    return lift;
}

}  // namespace moonsite
