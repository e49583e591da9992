#include "moonsite/terrain/craters/craters.h"

#include <map>

#include "moonsite/terrain/craters/craters_on_dems.h"
#include "moonsite/terrain/features/laws.h"
#include "moonsite/terrain/features/own_features.h"

namespace moonsite {
namespace {

/// A clearing keeps craters off out to this many of their radii.
constexpr double cleared_radii = 1.5;

bool lies_under(std::span<const Crater> covers, const Crater& crater) {
    return std::ranges::any_of(covers, [&](const Crater& cover) {
        const dvec2 apart = cover.position - crater.position;
        return glm::dot(apart, apart) < square(cover.radius_m()) && cover.age_myr < crater.age_myr;
    });
}

}  // namespace

Craters::Craters(const Config& config, const Geography& geography, std::span<const StoredDem> dems)
    : law_(config.craters),
      geography_(&geography),
      dems_(dems),
      shape_key_(config.seed, Layer::crater_shape),
      least_diffusivity_(diffusivity(law_, 0)),
      most_wear_(law_.max_wear),
      simple_(law_),
      classes_(size_classes(config.seed, Layer::craters, law_.min_diameter_m, law_.max_diameter_m,
                            [&](double d) { return craters_wider_than(law_, d); })) {
    std::vector<Crater> own = read_own_craters(config);
    for (const StoredDem& dem : dems_) {
        narrowest_seen_m_ = std::min(narrowest_seen_m_, narrowest_seen_m(dem, law_.on_dems));
        finest_resolved_octave_ = std::min(finest_resolved_octave_, dem.resolved_octave());
        for (Crater& crater : own)
            crater.is_in_dem = crater.is_in_dem || has_listed_crater(dem, law_.listed_on_dems, crater);
    }
    listed_in_dems_ = std::ranges::count(own, true, &Crater::is_in_dem);
    clearings_ = crater_clearings(config, own);

    // Sort the random craters, the user's and the globe's into octaves of size, largest first.
    std::vector<Crater> listed = std::move(own);
    std::ranges::copy_if(geography.craters(), std::back_inserter(listed), [&](const Crater& crater) {
        return !is_cleared(clearings_, crater.position, crater.diameter_m, cleared_radii) &&
               !shown_by_dem(crater);
    });
    struct Members {
        const SizeClass* random = nullptr;
        std::vector<Crater> listed;
    };
    std::map<int, Members, std::greater<>> by_octave;
    for (const SizeClass& sizes : classes_) by_octave[std::ilogb(sizes.low_m())].random = &sizes;
    for (const Crater& crater : listed) {
        by_octave[std::ilogb(crater.diameter_m)].listed.push_back(crater);
        most_wear_ = std::max(most_wear_, crater.wear);
    }
    for (auto& [octave, members] : by_octave)
        bins_.push_back({std::ldexp(2.0, octave), members.random, Placed(std::move(members.listed))});
    if (!bins_.empty() && bins_[0].high_m > least_complex_m) complex_.emplace(law_, true);
}

const CraterProfiles& Craters::profiles(double diameter_m) const {
    return diameter_m >= least_complex_m && complex_ ? *complex_ : simple_;
}

double Craters::oldest_myr(double diameter_m, double diffusivity) const {
    const double worn_away_myr = law_.max_wear * square(diameter_m) / diffusivity;
    return law_.surface_age_gyr > 0 ? std::min(worn_away_myr, 1000 * law_.surface_age_gyr) : worn_away_myr;
}

Crater Craters::crater_of(const Disc& disc) const {
    const double d = disc.diameter_m;
    const auto [age_variate, depth_variate] = disc.variates;
    Crater crater{.id = disc.id,
                  .position = disc.position,
                  .diameter_m = d,
                  .depth_m = law_.depth_scale * fresh_depth_m(law_, d, depth_variate),
                  .wear = 0,
                  .age_myr = 0,
                  .has_ejecta = law_.max_wear > 0};
    if (law_.max_wear == 0) return crater;
    const double kappa = d <= least_diffusing_m ? least_diffusivity_ : diffusivity(law_, d);
    const double oldest = oldest_myr(d, kappa);
    crater.age_myr = law_.surface_age_gyr > 0 ? crater_age_myr(oldest, age_variate) : oldest * age_variate;
    crater.wear = std::max(crater.age_myr * kappa / (d * d), CraterProfiles::least_wear);
    return crater;
}

int Craters::smooth_octave(const Crater& crater) const {
    // Wear has blurred it by D sqrt(2 wear). At 1.5 texels, under 1 % of it is left beyond the band's limit.
    const double blur = std::sqrt(2 * (crater.wear > 0 ? crater.wear : CraterProfiles::least_wear));
    const bool terraced =
        crater.diameter_m >= least_complex_m && law_.slumping > 0 && crater.wear < terraced_until;
    constexpr double texels_per_terrace = 5;
    const double fewest_texels = terraced ? 2 * Lumps::terraces_per_radius * texels_per_terrace : 4;
    return std::ilogb(crater.diameter_m * std::min(blur / 1.5, 1 / fewest_texels));
}

int Craters::home_of(const Crater& crater) const {
    if (crater.wear == 0) return no_home;
    int home = smooth_octave(crater);

    // A DEM overwrites the octaves that it resolves, so a crater that is to lie on it must enter below them.
    if (crater.diameter_m < narrowest_seen_m_ || is_own(crater.id))
        return std::min(home, finest_resolved_octave_ - 1);
    for (const StoredDem& dem : dems_) {
        if (home >= dem.resolved_octave() && !would_show(dem, crater)) home = dem.resolved_octave() - 1;
    }
    return home;
}

bool Craters::would_show(const StoredDem& dem, const Crater& crater) const {
    const double floor = crater.wear == 0 ? simple_.fresh().height(0) : simple_.worn(crater.wear).heights[0];
    return moonsite::would_show(dem, law_.on_dems, crater.diameter_m, -floor * crater.depth_m);
}

double Craters::erasure(const Crater& crater) const {
    if (!law_.erase || crater.wear >= erases_until || crater.wear == 0 || crater.is_in_dem) return 0;
    const auto is_measured = [&](const StoredDem& dem) {
        return crater.diameter_m >= dem.facts().resolution_m &&
               dem.touches(crater.position, crater.diameter_m);
    };
    return std::ranges::any_of(dems_, is_measured) ? 0 : smooth_step(2 - 2 * crater.wear / erases_until);
}

bool Craters::shown_by_dem(const Crater& crater) const {
    if (crater.diameter_m < narrowest_seen_m_) return false;
    return std::ranges::any_of(dems_, [&](const StoredDem& dem) {
        if (!would_show(dem, crater)) return false;
        // A DEM overwrites its own octaves, so the skirt of a crater at home in one of them can do no harm.
        const double skirt = crater.wear == 0 ? law_.rim_reach_radii : simple_.worn(crater.wear).reach;
        return dem.touches(crater.position,
                           (home_of(crater) >= dem.resolved_octave() ? 1 : skirt) * crater.radius_m());
    });
}

void Craters::for_each_near(const Bounds& area, double reach, double min_diameter_m,
                            const std::function<void(const Crater&)>& visit) const {
    // Far enough out to meet whatever buries a crater that is a quarter of the size and within reach.
    const double search = std::max(reach, law_.erase ? 1 + reach / 4 : 0);
    std::vector<Crater> covers;  // young craters of the larger bins, which may bury those of later ones
    for (const Bin& bin : bins_) {
        if (bin.high_m <= min_diameter_m) break;
        const Bounds near = area.grown(search * bin.high_m / 2);

        // Keep the covers that are young and near enough to matter still. Those wide enough come first.
        const double oldest = oldest_myr(bin.high_m, diffusivity(law_, bin.high_m));
        std::erase_if(covers, [&](const Crater& cover) {
            return cover.age_myr >= oldest || !near.grown(cover.radius_m()).contains(cover.position);
        });
        const auto wide_covers = static_cast<std::size_t>(std::ranges::count_if(
            covers, [&](const Crater& cover) { return cover.diameter_m >= 2 * bin.high_m; }));

        // Visit this bin's craters, and note those that can bury a smaller one that is wanted.
        const auto is_wanted = [&](const Crater& crater) {
            return crater.diameter_m >= min_diameter_m &&
                   area.grown(reach * crater.radius_m()).contains(crater.position);
        };
        const bool last = bin.high_m <= 4 * min_diameter_m;
        if (bin.random != nullptr) {
            bin.random->for_each(near, [&](const Disc& disc) {
                if (disc.diameter_m < min_diameter_m) return;
                const double radius_m = disc.diameter_m / 2;
                if (!area.grown(std::max(reach * radius_m, radius_m + reach * bin.high_m / 8))
                         .contains(disc.position))
                    return;
                const Crater crater = crater_of(disc);
                if (is_cleared(clearings_, crater.position, crater.diameter_m, cleared_radii) ||
                    shown_by_dem(crater) || geography_->displaces(crater))
                    return;
                if (is_wanted(crater) && !lies_under({covers.data(), wide_covers}, crater)) visit(crater);
                if (!last && buries(crater)) covers.push_back(crater);
            });
        }
        bin.listed.for_each_near(near, 0, [&](const Crater& crater) {
            if (is_wanted(crater)) visit(crater);
            if (!last && buries(crater)) covers.push_back(crater);
        });
    }
}

}  // namespace moonsite
