#include "moonsite/verify/statistics/counts.h"

#include <fmt/format.h>

#include "moonsite/core/text.h"
#include "moonsite/site/catalogues.h"
#include "moonsite/verify/statistics/counting_area.h"
#include "moonsite/verify/statistics/statistics.h"
#include "moonsite/verify/statistics/undisturbed.h"

namespace moonsite {
namespace {

/// At this mean, a count 20 % off is caught 997 times in 1000.
constexpr double decisive_count = 1200;

/// The widest level that lists the whole class as the law has it, if any does.
const Level* level_listing(FeatureKind kind, const SizeClass& sizes, const Terrain& terrain,
                           std::span<const Level> levels) {
    const auto has_own = [&](const StoredDem& dem) { return sizes.high_m() > dem.smallest_crater_m(); };
    if (kind == FeatureKind::craters && std::ranges::any_of(terrain.dems(), has_own)) return nullptr;
    if (terrain.config().features.replace) return nullptr;
    const Level* widest = nullptr;
    for (const Level& level : levels) {
        if (resolved_diameter_m(kind, level) <= sizes.low_m()) widest = &level;
    }
    return widest;
}

/// Of a Crater, a Rock or a CatalogueRow.
bool is_counted(const auto& feature, const SizeClass& sizes, const CountingArea& area) {
    return feature.diameter_m >= sizes.low_m() && feature.diameter_m < sizes.high_m() &&
           !is_own(feature.id) && !is_ejecta(feature.id) && area.contains(feature.position);
}

struct Census {
    double count = 0;
    double area_m2 = 0;
};

Census catalogue_census(FeatureKind kind, const SizeClass& sizes, const Config& nominal,
                        const Terrain& terrain, const Level& level, std::span<const CatalogueRow> catalogue) {
    CountingArea area = CountingArea::of_level(level);
    area.avoid_clearings(nominal, sizes.high_m());
    if (kind == FeatureKind::craters && terrain.geography().is_mapped()) area.keep_within(home_m);
    if (kind == FeatureKind::craters) area.avoid_young_craters(terrain.craters(), sizes.high_m());
    const auto count = std::ranges::count_if(
        catalogue, [&](const CatalogueRow& row) { return is_counted(row, sizes, area); });
    return {static_cast<double>(count), area.area_m2()};
}

Census function_census(FeatureKind kind, const SizeClass& sizes, const Terrain& terrain, double side_m) {
    CountingArea area = CountingArea::of_square(side_m);
    double count = 0;
    const auto tally = [&](const auto& feature) { count += is_counted(feature, sizes, area) ? 1 : 0; };
    if (kind == FeatureKind::craters) {
        area.avoid_young_craters(terrain.craters(), sizes.high_m());
        terrain.craters().for_each(area.bounds(), sizes.low_m(), tally);
    } else {
        terrain.rocks().for_each(area.bounds(), sizes.low_m(), tally);
    }
    return {count, area.area_m2()};
}

/// Ejecta blocks are not counted, and finding them over a wide area is slow.
Terrain laws_alone(const Terrain& terrain) {
    Config config = undisturbed(terrain.config());
    config.rocks.ejecta_cover = 0;
    return Terrain(config);
}

/// Rocks from D to D + dD cover k q exp(-q D) dD of the ground, pi D^2 / 4 each. The midpoint rule, in log D.
double integrated_count(const RockConfig& law, double diameter_m) {
    if (law.law == RockLaw::power) return law.per_m2_over_1m * std::pow(diameter_m, -law.exponent);
    constexpr int slices = 20000;
    const double width = std::log(1 + 30 / law.decay_per_m / diameter_m) / slices;
    double integral = 0;
    for (int i = 0; i < slices; ++i) {
        const double d = diameter_m * std::exp((i + 0.5) * width);
        integral +=
            law.cover * law.decay_per_m * std::exp(-law.decay_per_m * d) / (pi * d * d / 4) * d * width;
    }
    if (diameter_m >= 0.1) return integral;
    return std::max(integral, integrated_count(law, 0.1) * std::pow(0.1 / diameter_m, law.pebble_exponent));
}

}  // namespace

Counts check_counts(FeatureKind kind, const Config& nominal, const Terrain& generator,
                    std::span<const Level> levels, std::span<const CatalogueRow> catalogue) {
    const bool craters = kind == FeatureKind::craters;
    Check check = craters ? Check{"A11", "Crater counts by size"} : Check{"A12", "Rock counts by size"};
    Series by_law{craters ? "craters: law" : "rocks: law", true};
    Series by_catalogue{"catalogue", false};
    Series by_function{"function, further out", false};
    const Terrain far_terrain = laws_alone(generator);
    for (const SizeClass& sizes : classes_of(generator, kind)) {
        const double per_m2 =
            expected_per_m2(nominal, kind, sizes.low_m()) - expected_per_m2(nominal, kind, sizes.high_m());
        const auto plot = [&](Series& series, double density) {
            series.points.emplace_back(std::sqrt(sizes.low_m() * sizes.high_m()),
                                       density / std::log2(sizes.high_m() / sizes.low_m()));
        };
        const auto judge = [&](const char* basis, Series& series, const Census& census) {
            if (census.area_m2 == 0) return;
            const double expected = per_m2 * census.area_m2;
            const Range limits = poisson_limits(expected);
            const std::string what =
                fmt::format("{} to {}", format_length(sizes.low_m()), format_length(sizes.high_m()));
            check.measurements.push_back({what, basis, census.count, expected, limits.low, limits.high});
            plot(series, census.count / census.area_m2);
        };
        plot(by_law, per_m2);

        Census listed;
        if (const Level* level = level_listing(kind, sizes, generator, levels))
            listed = catalogue_census(kind, sizes, nominal, generator, *level, catalogue);
        judge("catalogue", by_catalogue, listed);
        if (per_m2 * listed.area_m2 >= decisive_count) continue;

        constexpr double spare_area = 1.1;  // for what young craters take
        const double side_m = std::min(std::sqrt(spare_area * decisive_count / per_m2), 2 * max_reach_m);
        judge("function", by_function, function_census(kind, sizes, far_terrain, side_m));
    }
    return {check, {by_law, by_catalogue, by_function}};
}

Check check_rock_law(const RockConfig& nominal, const Rocks& generator) {
    const double integral =
        integrated_count(nominal, nominal.min_diameter_m) - integrated_count(nominal, nominal.max_diameter_m);
    double drawn = 0;
    for (const SizeClass& sizes : generator.classes()) drawn += sizes.per_m2();
    return {"A13",
            "Rock law in closed form",
            {Measurement::within("rocks per square metre", "law", drawn, integral, 1e-6 * integral + 1e-14)}};
}

}  // namespace moonsite
