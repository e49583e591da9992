#include "moonsite/terrain/features/own_features.h"

#include "moonsite/terrain/craters/crater_profile.h"
#include "moonsite/terrain/features/feature_list.h"
#include "moonsite/terrain/features/laws.h"
#include "moonsite/terrain/features/population.h"

namespace moonsite {
namespace {

std::uint64_t id_of(const ListRow& row, FeatureKind kind) {
    return id_prefix(kind == FeatureKind::rocks, own_group) +
           static_cast<std::uint64_t>(row.given[Quantity::list_row].value());
}

}  // namespace

std::vector<Crater> read_own_craters(const Config& config) {
    const std::vector<ListRow> rows = read_feature_list(config, FeatureKind::craters).rows;
    if (rows.empty()) return {};
    const std::array profiles{CraterProfiles(config.craters), CraterProfiles(config.craters, true)};
    std::vector<Crater> craters;
    craters.reserve(rows.size());
    for (const ListRow& row : rows) {
        const double d = row.given[Quantity::diameter].value();
        const std::optional<double> given_wear = row.given[Quantity::wear];
        const std::optional<double> given_age_myr = row.given[Quantity::age];

        // One with no age is sharp, as drawn, but has stood long enough to gather smaller craters.
        constexpr double standing_wear = 0.005;
        const double wear_per_myr = diffusivity(config.craters, d) / (d * d);
        const double age_myr =
            given_wear ? *given_wear / wear_per_myr : given_age_myr.value_or(standing_wear / wear_per_myr);
        const double wear = std::clamp(given_wear.value_or(given_age_myr.value_or(0) * wear_per_myr),
                                       CraterProfiles::least_wear, most_listed_wear);

        double depth_m = row.given[Quantity::fresh_depth].value_or(fresh_depth_m(config.craters, d, 0.5));
        if (const std::optional<double> now_m = row.given[Quantity::depth])
            depth_m = *now_m / profiles.at(d >= least_complex_m ? 1 : 0).worn(wear).depth();
        craters.push_back({.id = id_of(row, FeatureKind::craters),
                           .position = row.position,
                           .diameter_m = d,
                           .depth_m = depth_m,
                           .wear = wear,
                           .age_myr = std::min(age_myr, most_listed_age_myr),
                           .has_ejecta = given_wear || given_age_myr});
    }
    return craters;
}

std::vector<Rock> read_own_rocks(const Config& config) {
    std::vector<Rock> rocks;
    for (const ListRow& row : read_feature_list(config, FeatureKind::rocks).rows) {
        const double d = row.given[Quantity::diameter].value();
        rocks.push_back({id_of(row, FeatureKind::rocks), row.position, d,
                         row.given[Quantity::height].value_or(config.rocks.height_ratio * d)});
    }
    return rocks;
}

}  // namespace moonsite
