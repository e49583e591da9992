#include "moonsite/terrain/craters/crater_relief.h"

#include "moonsite/terrain/craters/ruggedness.h"

namespace moonsite {
namespace {

// A young crater erases the older ground fully out to the first radius, and not at all beyond the second.
constexpr double erased_wholly_to_radii = 0.8;
constexpr double erased_to_radii = 1.45;
constexpr double most_erased = 0.8;  // the rest stands for the slumps of a real wall
constexpr double least_erasing_texels = 6;

// A rim is uneven until this much wear, on a lattice that shows it.
constexpr double uneven_until = 0.03;
constexpr double least_uneven_radius_texels = 3;

/// How far round a window hosts are sought, in their own radii.
constexpr double host_search_radii = 4.5;

/// A crater at home in an octave is at least this many of its texels wide.
constexpr double least_home_texels = 4;

bool is_rugged(const CraterConfig& law) {
    return law.ruggedness > 0 || law.slumping > 0;
}

double blur_as_wear(double blur_m, double diameter_m) {
    return square(blur_m / diameter_m) / 2;
}

/// How far any crater matters in any pass, in its own radii.
double furthest_reach(const Craters& craters) {
    const CraterProfiles& simple = craters.profiles(0);
    const double most_blur = blur_as_wear(0.5, CraterRelief::least_texels);
    constexpr double most_uneven_blur = 0.004;  // half a texel, on the smallest crater that is drawn uneven
    const double round = simple.reach_up_to(craters.most_wear() + most_blur);
    const double uneven = simple.reach_up_to(std::min(uneven_until, craters.most_wear() + most_uneven_blur)) *
                          most_stretch(craters.law().irregularity);
    return std::max({round, uneven, craters.law().erase ? host_search_radii : 0});
}

struct Plane {
    double height_m = 0;  ///< At the crater's centre.
    dvec2 gradient{0};
};

/// A crater's datum is the plane toward which it erases the ground. It is taken from this octave.
int datum_octave(const Crater& crater) {
    return std::ilogb(crater.diameter_m / least_home_texels);
}

/// A wide, sharp crater in which smaller ones may lie.
struct Host {
    static constexpr double least_texels = 15;

    Crater crater;
    int home;

    /// Whether the datum of `guest` is too coarse to hold this, and so would stand in it like a shelf.
    bool spoils_datum_of(const Crater& guest) const {
        constexpr double least_size_ratio = 2.5;
        constexpr double sloping_to_radii = 2.4;
        return home < datum_octave(guest) && crater.diameter_m > least_size_ratio * guest.diameter_m &&
               glm::distance(crater.position, guest.position) <
                   sloping_to_radii * crater.radius_m() + erased_to_radii * guest.radius_m();
    }
};

/// Oldest first, so that each erases only what came before it; then the user's own, from the widest.
std::vector<const Crater*> in_order_of_impact(std::span<const Crater> craters) {
    struct Impact {
        double lateness;
        const Crater* crater;

        auto operator<=>(const Impact&) const = default;
    };
    std::vector<Impact> impacts;
    impacts.reserve(craters.size());
    for (const Crater& crater : craters)
        impacts.push_back({is_own(crater.id) ? 1 / crater.diameter_m : -crater.age_myr, &crater});
    std::ranges::sort(impacts);
    std::vector<const Crater*> order(impacts.size());
    std::ranges::transform(impacts, order.begin(), &Impact::crater);
    return order;
}

/// Through a ring just outside the crater, in ground that is too coarse to hold it.
Plane datum_of(const Crater& crater, int finest_octave, const CraterRelief::CoarserGround& coarser) {
    constexpr int spokes = 8;
    constexpr double ring_radii = 1.15;
    const int octave = std::max(datum_octave(crater), finest_octave);
    const Grid grid = Grid::of_octave(octave);
    const double ring_m = ring_radii * crater.radius_m();
    const Raster<double> ground =
        coarser(octave, grid.covering(Bounds::around(crater.position, ring_m)).grown(1));
    static const std::array<dvec2, spokes> directions = [] {
        std::array<dvec2, spokes> all{};
        for (int i = 0; i < spokes; ++i) all[i] = bearing(360.0 * i / spokes, 0);
        return all;
    }();
    Plane plane;
    for (const dvec2 outward : directions) {
        const double height_m = bilinear(grid.index(crater.position + ring_m * outward),
                                         [&](int x, int y) { return ground.at(x, y); });
        plane.height_m += height_m / spokes;
        plane.gradient += outward * height_m * 2.0 / (spokes * ring_m);
    }
    return plane;
}

/// Pulls the texels of `box` toward the datum.
template <class Beneath>
void erase(const Crater& crater, double strength, const Plane& datum, const Grid& grid, const Window& box,
           Raster<float>& heights, Beneath beneath) {
    const double per_m2 = 1 / square(crater.radius_m());
    for_each_texel(box, [&](int x, int y) {
        const dvec2 offset = grid.centre(x, y) - crater.position;
        const double inward = (square(erased_to_radii) - glm::dot(offset, offset) * per_m2) *
                              (1 / (square(erased_to_radii) - square(erased_wholly_to_radii)));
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
        // Diffusion damps a harmonic by the square of its frequency.
        const double most = amplitude / n / (1 + 4 * wear * n * n);
        harmonic = {random.uniform(-most, most), random.uniform(-most, most)};
        ++n;
    }
    return outline;
}

double most_stretch(double amplitude) {
    constexpr double all_harmonics = 2.43;  // sqrt(2) (1/2 + ... + 1/8)
    assert(all_harmonics * amplitude < 1);
    return 1 / (1 - all_harmonics * amplitude);
}

CraterRelief::CraterRelief(const Craters& craters, std::span<const StoredDem> dems)
    : craters_(&craters), dems_(dems), reach_(furthest_reach(craters)) {
    // Each class is sampled evenly in size and in age.
    constexpr int strata = 8;
    for (const SizeClass& sizes : craters.classes()) {
        for_each_texel({0, 0, strata, strata}, [&](int i, int j) {
            const double u = (j + 0.5) / strata;
            const Crater crater = craters.crater_of({0, {}, sizes.diameter((i + 0.5) / strata), {u, u}});
            const double volume =
                craters.profiles(crater.diameter_m).volume() * crater.depth_m * square(crater.radius_m());
            const auto leaves_out = [&](const StoredDem& dem) { return craters.would_show(dem, crater); };
            cohorts_.push_back({crater, craters.home_of(crater), -volume * sizes.per_m2() / square(strata),
                                std::ranges::none_of(dems, leaves_out)});
        });
    }
}

void CraterRelief::stamp(const Crater& crater, const Pass& pass, Raster<float>& heights) const {
    const CraterProfiles& profiles = craters_->profiles(crater.diameter_m);
    const double wear = crater.wear + blur_as_wear(pass.blur_m, crater.diameter_m);
    Footprint footprint{pass.grid.index(crater.position), crater.radius_m() / pass.grid.texel_m,
                        profiles.fresh().reach};
    if (wear < CraterProfiles::least_wear && profiles.fresh().is_parabolic() && !is_rugged(craters_->law())) {
        add_crater(heights, footprint, profiles.fresh(), crater.depth_m);
        return;
    }
    const WornProfile& profile = profiles.worn(wear);
    footprint.reach = profile.reach;
    if (wear >= uneven_until || footprint.radius < least_uneven_radius_texels ||
        (craters_->law().irregularity == 0 && !is_rugged(craters_->law()))) {
        add_profile(heights, footprint, profile, crater.depth_m);
        return;
    }
    const Outline outline = random_outline(craters_->random_for(crater, CraterTrait::rim),
                                           craters_->law().irregularity, crater.wear);
    footprint.reach *= outline.stretch();
    if (const Lumps lumps = lumps_of(*craters_, crater, pass.grid.texel_m); !lumps.empty()) {
        add_lumpy_profile(heights, footprint, profile, crater.depth_m, outline, lumps);
    } else {
        add_profile(heights, footprint, profile, crater.depth_m, &outline);
    }
}

template <class Beneath>
void CraterRelief::add(const Pass& pass, Raster<float>& heights, Beneath beneath,
                       const CoarserGround& coarser) const {
    const Grid& grid = pass.grid;

    // Find the craters of this pass, and their hosts. If none erases, order does not matter: draw at once.
    std::vector<Crater> waiting;
    std::vector<Host> hosts;
    craters_->for_each_near(
        grid.bounds(heights.window()), reach_, pass.min_diameter_m, [&](const Crater& crater) {
            if (crater.is_in_dem) return;
            const int home = craters_->home_of(crater);
            if (crater.diameter_m > Host::least_texels * grid.texel_m && crater.wear < uneven_until)
                hosts.push_back({crater, home});
            if (home < pass.finest_home || home > pass.coarsest_home) return;
            craters_->law().erase ? waiting.push_back(crater) : stamp(crater, pass, heights);
        });

    // Replay the impacts: each levels the ground that it finds, and then digs.
    const auto erase_under = [&](const Crater& crater) {
        if (crater.diameter_m < least_erasing_texels * grid.texel_m) return;
        const double strength = craters_->erasure(crater);
        if (strength == 0) return;
        const Window box = grid.covering(Bounds::around(crater.position, erased_to_radii * crater.radius_m()))
                               .clipped(heights.window());
        const auto spoils_datum = [&](const Host& host) { return host.spoils_datum_of(crater); };
        if (box.empty() || std::ranges::any_of(hosts, spoils_datum)) return;
        erase(crater, strength, datum_of(crater, pass.coarsest_home + 1, coarser), grid, box, heights,
              beneath);
    };
    for (const Crater* crater : in_order_of_impact(waiting)) {
        erase_under(*crater);
        stamp(*crater, pass, heights);
    }
}

void CraterRelief::add_to_ground(int octave, Block& block, const CoarserGround& coarser) const {
    if (craters_->most_wear() == 0) return;  // sharp craters have no home
    const Pass pass{.grid = Grid::of_octave(octave),
                    .finest_home = octave,
                    .coarsest_home = octave,
                    .min_diameter_m = std::ldexp(least_home_texels, octave),
                    .blur_m = 0};
    add(pass, block.above_base, [&](int, int) { return block.base_m; }, coarser);
}

Raster<float> CraterRelief::detail_at_output(int octave, const Grid& grid, const Raster<double>& ground,
                                             const CoarserGround& coarser) const {
    const Pass pass{.grid = grid,
                    .finest_home = Craters::no_home,
                    .coarsest_home = octave - 1,
                    .min_diameter_m = least_texels * grid.texel_m,
                    .blur_m = grid.texel_m / 2};
    Raster<float> detail(ground.window(), 0);
    add(pass, detail, [&](int x, int y) { return ground.at(x, y); }, coarser);
    return detail;
}

double CraterRelief::ground_lift_m(int octave) const {
    double lift = 0;
    for (const Cohort& cohort : cohorts_) {
        const auto leaves_out = [&](const StoredDem& dem) {
            return octave < dem.resolved_octave() && craters_->would_show(dem, cohort.crater);
        };
        if (cohort.home == octave && std::ranges::none_of(dems_, leaves_out)) lift += cohort.lowering_m;
    }
    return lift;
}

double CraterRelief::output_lift_m(int octave, const Grid& grid) const {
    // Lifting for craters that a DEM leaves out would raise the DEM itself.
    double lift = 0;
    for (const Cohort& cohort : cohorts_) {
        const bool drawn = cohort.crater.diameter_m >= least_texels * grid.texel_m && cohort.home < octave;
        if (drawn && cohort.is_everywhere) lift += cohort.lowering_m;
    }
    return lift;
}

}  // namespace moonsite
