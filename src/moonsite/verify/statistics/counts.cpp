#include "moonsite/verify/statistics/counts.h"

#include <fmt/format.h>

#include "moonsite/core/text.h"
#include "moonsite/levels/bake.h"
#include "moonsite/site/catalogues.h"
#include "moonsite/verify/statistics/statistics.h"

namespace moonsite {
namespace {

/// At this mean, a count 20 % off is caught 997 times in 1000.
constexpr double decisive_count = 1200;

/// The widest level that lists the whole class, if any does.
const Level* level_listing(FeatureKind kind, const SizeClass& sizes, const Terrain& terrain,
                           std::span<const Level> levels) {
    const auto has_own = [&](const StoredDem& dem) { return sizes.high_m() > dem.smallest_crater_m(); };
    if (kind == FeatureKind::craters && std::ranges::any_of(terrain.dems(), has_own)) return nullptr;
    const Level* widest = nullptr;
    for (const Level& level : levels)
        widest = resolved_diameter_m(kind, level) <= sizes.low_m() ? &level : widest;
    return widest;
}

bool is_in_class(const SizeClass& sizes, std::uint64_t id, double diameter_m) {
    return diameter_m >= sizes.low_m() && diameter_m < sizes.high_m() && !is_own(id) && !is_ejecta(id);
}

/// Those that formed in a level and are no longer there: buried, or cleared away.
double count_lost(FeatureKind kind, const SizeClass& sizes, const Terrain& terrain, const Level& level) {
    double lost = 0;
    const auto discount = [&](const auto& feature) {
        lost -=
            is_in_class(sizes, feature.id, feature.diameter_m) && level.contains(feature.position) ? 1 : 0;
    };
    for (const Window& chunk : level_chunks(level)) {
        const Bounds area = level.grid().bounds(chunk);
        sizes.for_each(area, [&](const Disc& disc) { lost += level.contains(disc.position) ? 1 : 0; });
        kind == FeatureKind::craters ? terrain.craters().for_each(area, sizes.low_m(), discount)
                                     : terrain.rocks().for_each(area, sizes.low_m(), discount);
    }
    return lost;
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
    const std::string name = craters ? "craters" : "rocks";
    Counts result{{craters ? "A11" : "A12", craters ? "Crater counts by size" : "Rock counts by size"},
                  {{name + ": law", true}, {"catalogue", false}, {"function, further out", false}}};
    for (const SizeClass& sizes : classes_of(generator, kind)) {
        const double per_m2 =
            expected_per_m2(nominal, kind, sizes.low_m()) - expected_per_m2(nominal, kind, sizes.high_m());
        const auto plot = [&](Series& series, double density) {
            series.points.emplace_back(std::sqrt(sizes.low_m() * sizes.high_m()),
                                       density / std::log2(sizes.high_m() / sizes.low_m()));
        };
        const auto judge = [&](const char* basis, Series& series, double count, double area_m2) {
            const auto [low, high] = poisson_limits(per_m2 * area_m2);
            const std::string what =
                fmt::format("{} to {}", format_length(sizes.low_m()), format_length(sizes.high_m()));
            result.check.measurements.push_back({what, basis, count, per_m2 * area_m2, low, high});
            plot(series, count / area_m2);
        };
        plot(result.series[0], per_m2);

        if (const Level* level = level_listing(kind, sizes, generator, levels)) {
            const double area_m2 = static_cast<double>(std::ranges::count_if(level->tiles, &Tile::present)) *
                                   square(tile_side * level->texel_m);
            const auto count = std::ranges::count_if(catalogue, [&](const CatalogueRow& row) {
                return is_in_class(sizes, row.id, row.diameter_m) && level->contains(row.position);
            });
            judge("catalogue", result.series[1],
                  static_cast<double>(count) + count_lost(kind, sizes, generator, *level), area_m2);
            if (per_m2 * area_m2 >= decisive_count) continue;
        }
        const Bounds area =
            Bounds::around({0, 0}, std::min(std::sqrt(decisive_count / per_m2) / 2, max_reach_m));
        double count = 0;
        sizes.for_each(area, [&](const Disc&) { ++count; });
        judge("function", result.series[2], count, area.area());
    }
    return result;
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
