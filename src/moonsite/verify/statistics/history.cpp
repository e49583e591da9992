#include "moonsite/verify/statistics/history.h"

#include <fmt/format.h>

#include "moonsite/terrain/features/laws.h"
#include "moonsite/verify/statistics/statistics.h"

namespace moonsite {
namespace {

Check check_depth_and_wear(const CraterConfig& law, std::span<const CatalogueRow> craters) {
    constexpr double least_depth_m = 0.005;  // the catalogue holds tenths of a millimetre
    constexpr double steady_flux_myr = 2500;
    Check check{"L05", "Crater depth by size, and wear"};
    double count = 0;
    double outliers = 0;
    Mean wear;  // where craters are in equilibrium
    for (const CatalogueRow& crater : craters) {
        const double d = crater.diameter_m;
        if (is_own(crater.id) || is_of_globe(crater.id) || crater.relief_m < least_depth_m) continue;
        ++count;
        const double depth_m = crater.relief_m / law.depth_scale;
        outliers +=
            depth_m < 0.98 * fresh_depth_m(law, d, 0) || depth_m > 1.02 * fresh_depth_m(law, d, 1) ? 1 : 0;
        const double lifetime_myr = law.max_wear * d * d / diffusivity(law, d);
        if (lifetime_myr < std::min(1000 * law.surface_age_gyr, steady_flux_myr)) wear.add(crater.wear);
    }
    if (count > 0)
        check.measurements.push_back({"craters of a depth outside the law", "catalogue", outliers, 0, 0, 0});
    // Burial takes the old a little more often.
    if (wear.count >= 100 && law.max_wear > 0.005) {
        check.measurements.push_back(Measurement::within("mean wear over the most", "catalogue",
                                                         wear.value() / law.max_wear, 0.5,
                                                         0.01 + alarm_sigmas / std::sqrt(12 * wear.count)));
    }
    return check;
}

/// At the centre, diffusion is a Gaussian mean of the fresh profile.
Check check_diffusion(const CraterConfig& law, const Craters& generator) {
    Check check{"L06", "Wear is diffusion"};
    const FreshProfile fresh{law.rim_ratio, law.rim_reach_radii, law.wall_straightness};
    for (const double wear : {0.0016, 0.0128, 0.0512}) {
        constexpr double dr = 2e-3;
        double centre = 0;
        for (int i = 0; i < round_int(fresh.reach / dr); ++i) {
            const double r = (i + 0.5) * dr;
            centre += fresh.height(r) * r / (8 * wear) * std::exp(-r * r / (16 * wear)) * dr;
        }
        check.measurements.push_back(
            Measurement::within(fmt::format("floor over fresh depth at a wear of {}", wear), "function",
                                generator.profiles(0).worn(wear).height(0), centre, 0.005));
    }
    return check;
}

Check check_burial(const CraterConfig& law, std::span<const CatalogueRow> craters, bool has_dem) {
    Check check{"L07", "Young craters bury old ones"};
    if (!law.erase || law.max_wear == 0 || has_dem) return check;
    const Placed<CatalogueRow> all({craters.begin(), craters.end()});
    double covers = 0;
    double survivors = 0;
    // Each bound is a little inside the generator's, since the catalogue is rounded.
    for (const CatalogueRow& cover : craters) {
        if (cover.wear > 0.49 * Craters::erases_until || is_own(cover.id) || covers >= 2000) continue;
        ++covers;
        const double radius_m = 0.49 * cover.diameter_m;
        all.for_each_near(Bounds::around(cover.position, radius_m), 0, [&](const CatalogueRow& crater) {
            const bool much_smaller = 4 * crater.diameter_m < cover.diameter_m;
            const bool older = crater.age_myr > cover.age_myr + 1e-3;
            const bool inside = glm::distance(crater.position, cover.position) < radius_m;
            if (much_smaller && older && inside && !is_own(crater.id) && !is_of_globe(crater.id)) ++survivors;
        });
    }
    if (covers > 0)
        check.measurements.push_back({"older craters inside young ones", "catalogue", survivors, 0, 0, 0});
    return check;
}

/// The nearest craters of 60 to 250 m that `wanted` accepts.
std::vector<Crater> examples(const Craters& craters, std::size_t most,
                             const std::function<bool(const Crater&)>& wanted) {
    std::vector<Crater> found;
    craters.for_each(Bounds::around({0, 0}, 8000), 60, [&](const Crater& crater) {
        if (crater.diameter_m < 250 && !is_own(crater.id) && found.size() < most && wanted(crater))
            found.push_back(crater);
    });
    return found;
}

Check check_ejecta(const Config& nominal, const Terrain& generator) {
    Check check{"L08", "Only young craters have blocks"};
    const RockConfig& law = nominal.rocks;
    constexpr double low_m = 0.25;
    if (law.ejecta_cover == 0 || law.min_diameter_m > low_m || law.max_diameter_m < 2 * low_m) return check;
    constexpr double faint = 0.002;  // the blockiness of a neighbour that can be ignored
    const Ejecta ejecta(nominal, generator.craters());
    const auto is_alone = [&](const Crater& crater) {
        bool alone = true;
        generator.craters().for_each_near(
            Bounds::around(crater.position, crater.diameter_m), Ejecta::reach_radii, law.ejecta_from_m,
            [&](const Crater& other) {
                alone = alone && (other.id == crater.id || ejecta.blockiness(other) < faint);
            });
        return alone;
    };
    const auto blocks_round = [&](const Crater& crater) {
        double count = 0;
        generator.rocks().for_each(
            Bounds::around(crater.position, crater.diameter_m), low_m, [&](const Rock& rock) {
                const double radii = glm::distance(rock.position, crater.position) / crater.radius_m();
                count += is_ejecta(rock.id) && rock.diameter_m < 2 * low_m && radii >= 1 && radii < 2 ? 1 : 0;
            });
        return count;
    };
    // N = K / D^2, times the integral of exp(-(x - 1) / 0.7) 2 pi x dx from 1 to 2 radii.
    const double per_m2 = law.ejecta_cover / (pi / 2 * std::numbers::ln2) * 0.75 / square(low_m);
    const double annulus = 2 * pi * 0.7 * (1.7 - 2.7 * std::exp(-1 / 0.7));

    // Round young craters there are as many as the law gives.
    const auto is_young = [&](const Crater& c) { return ejecta.blockiness(c) > 0.1 && is_alone(c); };
    double found = 0;
    double expected = 0;
    for (const Crater& crater : examples(generator.craters(), 3, is_young)) {
        found += blocks_round(crater);
        expected += per_m2 * annulus * square(crater.radius_m()) * ejecta.blockiness(crater);
    }
    if (expected == 0) return check;
    const Range limits = poisson_limits(expected);
    check.measurements.push_back({"blocks of 25 to 50 cm round young craters", "function", found, expected,
                                  limits.low, 1.02 * limits.high});

    // Round old ones there are no more than faint neighbours could leave.
    const auto is_old = [&](const Crater& c) { return c.wear > 0.02 && is_alone(c); };
    double strays = 0;
    double most_strays = 0;
    for (const Crater& crater : examples(generator.craters(), 3, is_old)) {
        strays += blocks_round(crater);
        most_strays += per_m2 * 3 * pi * square(crater.radius_m()) * faint;
    }
    if (most_strays > 0)
        check.measurements.push_back(
            {"and round old ones", "function", strays, 0, 0, poisson_limits(most_strays).high});
    return check;
}

Check check_albedo(const Config& nominal, const Terrain& generator) {
    Check check{"L09", "Young craters are bright"};
    if (nominal.albedo.halo < 0.1) return check;
    const SoilAlbedo law(nominal.albedo, generator.craters());
    std::vector<double> ratios;
    for (const Crater& crater : examples(generator.craters(), 40, [&](const Crater& c) {
             return law.halo(c) > nominal.albedo.halo / 3;
         })) {
        const Grid grid{crater.radius_m() / 2};
        const Raster<float> albedo =
            generator
                .sample(grid, grid.covering(Bounds::around(crater.position, 3 * crater.diameter_m)),
                        {.soil_albedo = true})
                .soil_albedo;
        Mean inside;
        Mean outside;
        for_each_texel(albedo.window(), [&](int x, int y) {
            const double radii = glm::distance(grid.centre(x, y), crater.position) / crater.radius_m();
            if (radii > 1.3 && radii < 2.3) inside.add(albedo.at(x, y));
            if (radii > 5) outside.add(albedo.at(x, y));
        });
        ratios.push_back((inside.value() - outside.value()) / law.halo(crater));
    }
    // Half of the rim's brightening is left at 1.8 radii.
    if (ratios.size() >= 10) {
        check.measurements.push_back(Measurement::within("brightening at 1.8 radii over that at the rim",
                                                         "function", median(ratios), 0.5,
                                                         0.08 + alarm_sigmas * median_error(ratios)));
    }
    return check;
}

}  // namespace

std::vector<Check> check_history(const Config& nominal, const Terrain& generator,
                                 std::span<const CatalogueRow> craters) {
    return {check_depth_and_wear(nominal.craters, craters),
            check_diffusion(nominal.craters, generator.craters()),
            check_burial(nominal.craters, craters, !nominal.dems.empty()), check_ejecta(nominal, generator),
            check_albedo(nominal, generator)};
}

}  // namespace moonsite
