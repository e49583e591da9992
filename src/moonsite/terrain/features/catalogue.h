// Craters and rocks as CSV: one row each, beginning x_m,y_m,diameter_m.
#pragma once

#include <string>
#include <string_view>

#include "moonsite/terrain/features/feature_kind.h"
#include "moonsite/terrain/terrain.h"

namespace moonsite {

std::string_view catalogue_header(FeatureKind kind);

/// Decides by its position whether a feature is listed.
using FeatureFilter = std::function<bool(dvec2)>;

/// The rows of the features centred in `area` that are at least `min_diameter_m` wide and pass `keep`, if
/// given.
std::string catalogue_rows(const Terrain& terrain, FeatureKind kind, const Bounds& area,
                           double min_diameter_m, const FeatureFilter& keep = {});

/// The classes of one kind, and how many of at least `min_diameter_m` the law expects on a square metre.
const std::vector<SizeClass>& classes_of(const Terrain& terrain, FeatureKind kind);
double expected_per_m2(const Config& config, FeatureKind kind, double min_diameter_m);

struct CatalogueRow {
    dvec2 position;
    double diameter_m;
    double relief_m;  ///< A crater's fresh depth, or a rock's height.
    double wear;      ///< Of a crater, as is its age.
    double age_myr;
    std::uint64_t id;
};

/// Reads what `catalogue_header` and `catalogue_rows` wrote. Throws InputError, naming the line.
std::vector<CatalogueRow> read_catalogue(const fs::path& path, FeatureKind kind);

}  // namespace moonsite
