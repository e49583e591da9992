#include "moonsite/terrain/craters/crater_relief.h"

#include <limits>

namespace moonsite {
namespace {

constexpr double erased_to_radii = 1.45;
constexpr double uneven_until = 0.03;
constexpr double host_search_radii = 4.5;

double blur_as_wear(double blur_m, double diameter_m) {
    return square(blur_m / diameter_m) / 2;
}

struct Plane {
    double height_m = 0;  ///< At the crater's centre.
    dvec2 gradient{0};
};

int datum_octave(const Crater& crater) {
    return std::ilogb(crater.diameter_m / 4);
}

/// Through a ring just outside the crater, in ground that is too coarse to hold it.
Plane datum_of(const Crater& crater, int finest_octave, const CraterRelief::CoarserGround& coarser) {
    constexpr int spokes = 8;
    const int octave = std::max(datum_octave(crater), finest_octave);
    const Grid grid = Grid::of_octave(octave);
    const double ring_m = 1.15 * crater.radius_m();
    const Raster<double> ground =
        coarser(octave, grid.covering(Bounds::around(crater.position, ring_m)).grown(1));
    Plane plane;
    for (int i = 0; i < spokes; ++i) {
        const dvec2 outward(bearing(360.0 * i / spokes, 0));
        const double height_m = bilinear(grid.index(crater.position + ring_m * outward),
                                         [&](int x, int y) { return ground.at(x, y); });
        plane.height_m += height_m / spokes;
        plane.gradient += outward * height_m * 2.0 / (spokes * ring_m);
    }
    return plane;
}

template <class Beneath>
void erase(const Crater& crater, double strength, const Plane& datum, const Grid& grid, const Window& box,
           Raster<float>& heights, Beneath beneath) {
    const double per_m2 = 1 / square(crater.radius_m());
    constexpr double whole_to_radii = 0.8;
    constexpr double most_erased = 0.8;  // the rest stands for the slumps of a real wall
    for_each_texel(box, [&](int x, int y) {
        const dvec2 offset = grid.centre(x, y) - crater.position;
        const double inward = (square(erased_to_radii) - glm::dot(offset, offset) * per_m2) *
                              (1 / (square(erased_to_radii) - square(whole_to_radii)));
        const double bare = datum.height_m + glm::dot(datum.gradient, offset) - beneath(x, y);
        heights.at(x, y) +=
            static_cast<float>(most_erased * strength * smooth_step(inward) * (bare - heights.at(x, y)));
    });
}

}  // namespace

Outline random_outline(Random random, double amplitude, double wear) {
    Outline outline;
    double n = 2;
    for (glm::vec2& harmonic : outline.harmonics) {
        const double most = amplitude / n / (1 + 4 * wear * n * n);
        harmonic = {random.uniform(-most, most), random.uniform(-most, most)};
        ++n;
    }
    return outline;
}

double most_stretch(double amplitude) {
    return 1 / (1 - 2.43 * amplitude);  // sqrt(2) (1/2 + ... + 1/8)
}

CraterRelief::CraterRelief(const Craters& craters, std::span<const StoredDem> dems)
    : craters_(&craters),
      dems_(dems),
      reach_(std::max({craters.profiles(0).reach_up_to(craters.most_wear() + blur_as_wear(0.5, least_texels)),
                       craters.profiles(0).reach_up_to(std::min(uneven_until, craters.most_wear() + 0.004)) *
                           most_stretch(craters.law().irregularity),
                       craters.law().erase ? host_search_radii : 0})) {
    constexpr int strata = 8;
    for (const SizeClass& sizes : craters.classes()) {
        for_each_texel({0, 0, strata, strata}, [&](int i, int j) {
            const double u = (j + 0.5) / strata;
            const Crater crater = craters.crater_of({0, {}, sizes.diameter((i + 0.5) / strata), {u, u}});
            const double volume =
                craters.profiles(crater.diameter_m).volume() * crater.depth_m * square(crater.radius_m());
            cohorts_.push_back(
                {crater.diameter_m, craters.home_of(crater), -volume * sizes.per_m2() / square(strata)});
        });
    }
}

void CraterRelief::stamp(const Crater& crater, const Pass& pass, Raster<float>& heights) const {
    const CraterProfiles& profiles = craters_->profiles(crater.diameter_m);
    const double wear = crater.wear + blur_as_wear(pass.blur_m, crater.diameter_m);
    Footprint footprint{pass.grid.index(crater.position), crater.radius_m() / pass.grid.texel_m,
                        profiles.fresh().reach};
    if (wear < CraterProfiles::least_wear && profiles.fresh().is_parabolic()) {
        add_crater(heights, footprint, profiles.fresh(), crater.depth_m);
        return;
    }
    const WornProfile& profile = profiles.worn(wear);
    footprint.reach = profile.reach;
    if (wear >= uneven_until || footprint.radius < 3 || craters_->law().irregularity == 0) {
        add_profile(heights, footprint, profile, crater.depth_m);
        return;
    }
    const Outline outline =
        random_outline(craters_->random_for(crater, 0), craters_->law().irregularity, crater.wear);
    footprint.reach *= outline.stretch();
    add_profile(heights, footprint, profile, crater.depth_m, &outline);
}

template <class Beneath>
void CraterRelief::add(const Pass& pass, Raster<float>& heights, Beneath beneath,
                       const CoarserGround& coarser) const {
    std::vector<Crater> drawn;
    std::vector<std::pair<Crater, int>> hosts;
    // A datum is too coarse to hold a much wider crater that is still sharp, and would stand in it like a
    // shelf.
    const auto has_datum = [&](const Crater& crater) {
        return std::ranges::none_of(hosts, [&](const std::pair<Crater, int>& host) {
            const auto& [wide, home] = host;
            return home < datum_octave(crater) && wide.diameter_m > 2.5 * crater.diameter_m &&
                   glm::distance(wide.position, crater.position) <
                       2.4 * wide.radius_m() + erased_to_radii * crater.radius_m();
        });
    };

    craters_->for_each_near(
        pass.grid.bounds(heights.window()), reach_, pass.min_diameter_m, [&](const Crater& crater) {
            const int home = craters_->home_of(crater);
            if (crater.diameter_m > 15 * pass.grid.texel_m && crater.wear < uneven_until)
                hosts.emplace_back(crater, home);
            if (home < pass.finest_home || home > pass.coarsest_home) return;
            craters_->law().erase ? drawn.push_back(crater) : stamp(crater, pass, heights);
        });

    // Oldest first, so that each erases only what came before it; then the user's own, from the widest.
    std::vector<std::pair<double, const Crater*>> order;
    order.reserve(drawn.size());
    for (const Crater& crater : drawn)
        order.emplace_back(is_own(crater.id) ? 1 / crater.diameter_m : -crater.age_myr, &crater);
    std::sort(order.begin(), order.end());
    for (const auto& [lateness, next] : order) {
        const Crater& crater = *next;
        if (const double strength =
                crater.diameter_m >= 6 * pass.grid.texel_m ? craters_->erasure(crater) : 0;
            strength > 0) {
            const Window box =
                pass.grid.covering(Bounds::around(crater.position, erased_to_radii * crater.radius_m()))
                    .clipped(heights.window());
            if (!box.empty() && has_datum(crater))
                erase(crater, strength, datum_of(crater, pass.coarsest_home + 1, coarser), pass.grid, box,
                      heights, beneath);
        }
        stamp(crater, pass, heights);
    }
}

void CraterRelief::add_to_ground(int octave, Block& block, const CoarserGround& coarser) const {
    if (craters_->most_wear() == 0) return;
    // A home's texel is at most a quarter of the diameter.
    add(
        {Grid::of_octave(octave), octave, octave, std::ldexp(4.0, octave), 0}, block.above_base,
        [&](int, int) { return block.base_m; }, coarser);
}

Raster<float> CraterRelief::detail_at_output(int octave, const Grid& grid, const Raster<double>& ground,
                                             const CoarserGround& coarser) const {
    Raster<float> detail(ground.window(), 0);
    add(
        {grid, std::numeric_limits<int>::min(), octave - 1, least_texels * grid.texel_m, grid.texel_m / 2},
        detail, [&](int x, int y) { return ground.at(x, y); }, coarser);
    return detail;
}

double CraterRelief::ground_lift_m(int octave) const {
    double lift = 0;
    for (const Cohort& cohort : cohorts_) {
        const auto leaves_out = [&](const StoredDem& dem) {
            return octave < dem.resolved_octave() && cohort.diameter_m >= dem.smallest_crater_m();
        };
        if (cohort.home == octave && std::ranges::none_of(dems_, leaves_out)) lift += cohort.lowering_m;
    }
    return lift;
}

double CraterRelief::output_lift_m(int octave, const Grid& grid) const {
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
