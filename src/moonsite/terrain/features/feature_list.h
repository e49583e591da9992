// A user's list of craters or rocks, in our units, without the rows that the site cannot use.
#pragma once

#include "moonsite/terrain/features/list_columns.h"

namespace moonsite {

/// What was understood of a list.
struct ListSummary {
    FeatureKind kind{};
    fs::path file{};
    std::size_t kept = 0;
    double smallest_m = 0;
    double largest_m = 0;
    double nearest_m = 0;  ///< From the site.
    double furthest_m = 0;
    dvec2 middle{0};
    std::map<std::string, std::size_t> rows_left_out{};  ///< By the reason.
    std::vector<std::string> columns_read{};
    std::vector<std::string> columns_left_out{};
};

struct ListRow {
    ByQuantity<std::optional<double>> given;  ///< Always with a diameter and a rising `list_row`.
    dvec2 position{};
};

struct FeatureList {
    std::vector<ListRow> rows;
    ListSummary summary;
};

/// Of wear, which is diffusivity times age over the diameter squared, and of age.
inline constexpr double most_listed_wear = 0.1;
inline constexpr double most_listed_age_myr = 4600;

/// The list that the configuration names; empty if it names none. Throws InputError, naming the file and
/// line.
FeatureList read_feature_list(const Config& config, FeatureKind kind);

/// Plain CSV that reads back as the same rows.
std::string feature_list_csv(const FeatureList& list);

}  // namespace moonsite
