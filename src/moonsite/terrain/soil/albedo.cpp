#include "moonsite/terrain/soil/albedo.h"

#include "moonsite/terrain/craters/crater_relief.h"

namespace moonsite {
namespace {

constexpr double least_halo_texels = 1.25;  // a halo is several times as wide as its crater
constexpr double raggedness = 0.2;          // of a halo's outline
constexpr int clumps = 24;                  // in a halo
constexpr double clumped = 0.35;            // their share of its brightness

double integral(const WornProfile& profile) {
    double sum = 0;
    for (int knot = 0; knot < WornProfile::knots; ++knot)
        sum += static_cast<double>(profile.heights[knot]) * knot;
    return 2 * pi * sum * square(profile.reach / WornProfile::knots);
}

}  // namespace

SoilAlbedo::SoilAlbedo(const AlbedoConfig& law, const Craters& craters, std::span<const StoredDem> mosaics)
    : law_(law),
      craters_(&craters),
      mosaics_(mosaics.begin(), mosaics.end()),
      halo_(WornProfile::tabulated(
          5, [](double r) { return smooth_step((5 - r) / 2.5) / (1 + square(square(r / 1.8))); })),
      wall_(WornProfile::tabulated(
          1.3, [](double r) { return smooth_step(r / 0.7) * smooth_step((1.3 - r) / 0.5); })),
      patch_(WornProfile::tabulated(3, [](double r) { return smooth_step((3 - r) / 2.5); })),
      halo_over_patch_(integral(halo_) / integral(patch_)) {
    if (!law_.varies()) return;
    const double halo_area = integral(halo_);
    const double wall_area = integral(wall_);
    for (const SizeClass& sizes : craters.classes()) {
        constexpr int strata = 4;
        constexpr int ages = 32;
        for (int i = 0; i < strata; ++i) {
            Cohort& cohort = cohorts_.emplace_back(Cohort{sizes.diameter((i + 0.5) / strata), 0});
            // The young matter most, so ages are taken at the cube of an even variate.
            for (int j = 0; j < ages; ++j) {
                const double u = (j + 0.5) / ages;
                const Crater crater = craters.crater_of({0, {}, cohort.diameter_m, {u * u * u, 0.5}});
                cohort.brightening += (halo(crater) * halo_area + wall(crater) * wall_area) *
                                      square(crater.radius_m()) * sizes.per_m2() * 3 * u * u /
                                      (strata * ages);
            }
        }
    }
}

double SoilAlbedo::brightening_from(double diameter_m) const {
    double sum = 0;
    for (const Cohort& cohort : cohorts_) sum += cohort.diameter_m >= diameter_m ? cohort.brightening : 0;
    return sum;
}

void SoilAlbedo::add_crater(const Crater& crater, const Grid& grid, Raster<float>& albedo) const {
    const auto add = [&](const WornProfile& profile, double amount, const Outline* outline = nullptr) {
        if (amount == 0) return;
        const double reach = profile.reach * (outline != nullptr ? outline->stretch() : 1);
        add_profile(albedo, {grid.index(crater.position), crater.radius_m() / grid.texel_m, reach}, profile,
                    amount, outline);
    };
    add(wall_, wall(crater));
    if (crater.diameter_m >= 2 * least_halo_texels * grid.texel_m)
        add(patch_, law_.mottling * craters_->random_for(crater, CraterTrait::patch).uniform(-1, 1));
    if (halo(crater) == 0) return;

    // A halo is a ragged glow, and clumps that crowd toward the rim.
    const Outline ragged =
        random_outline(craters_->random_for(crater, CraterTrait::halo_outline), raggedness, 0);
    add(halo_, (1 - clumped) * halo(crater), &ragged);
    Random random = craters_->random_for(crater, CraterTrait::halo_clumps);
    for (int i = 0; i < clumps; ++i) {
        const dvec2 outward(bearing(random.uniform(0, 360), 0));
        const dvec2 centre =
            crater.position + outward * crater.radius_m() * (1 + 3.5 * square(random.uniform()));
        // Each is spread over a texel at least, and together they hold the rest of the halo.
        const double radius = std::max(0.3 * crater.radius_m() / grid.texel_m, 0.5);
        const double share = clumped / clumps * square(crater.radius_m() / grid.texel_m / radius);
        add_profile(albedo, {grid.index(centre), radius, patch_.reach}, patch_,
                    halo(crater) * share * halo_over_patch_);
    }
}

void SoilAlbedo::multiply_by_maps(const Grid& grid, Raster<float>& albedo) const {
    Raster<float> real = craters_->geography().albedo(grid, albedo.window());
    for (const AlbedoMosaic& mosaic : mosaics_) {
        // The craters that it leaves out would have brightened the ground a little.
        const double lost =
            brightening_from(std::max(mosaic.narrowest_seen_m(), least_halo_texels * grid.texel_m));
        mosaic.lay_over(grid, 1 / (1 - lost), real);
    }
    for_each_texel(albedo.window(), [&](int x, int y) { albedo.at(x, y) *= real.at(x, y); });
}

Raster<float> SoilAlbedo::sample(const Grid& grid, const Window& window) const {
    const double smallest_m = least_halo_texels * grid.texel_m;
    Raster<float> albedo(window, static_cast<float>(1 - brightening_from(smallest_m)));
    if (!law_.varies()) return albedo;

    craters_->for_each_near(grid.bounds(window), halo_.reach * most_stretch(raggedness), smallest_m,
                            [&](const Crater& crater) {
                                const auto shows_it = [&](const AlbedoMosaic& mosaic) {
                                    return mosaic.shows(crater.position, crater.diameter_m);
                                };
                                const bool is_users_addition = is_own(crater.id) && !crater.is_in_dem;
                                if (is_users_addition || std::ranges::none_of(mosaics_, shows_it))
                                    add_crater(crater, grid, albedo);
                            });
    multiply_by_maps(grid, albedo);
    for (int y = window.y; y < window.y_end(); ++y) {
        for (float& value : albedo.row(y)) value = std::clamp(value, least_albedo, most_albedo);
    }
    return albedo;
}

}  // namespace moonsite
