// The site folder's catalogues: the features that some level resolves.
#pragma once

#include "moonsite/levels/level.h"
#include "moonsite/terrain/features/catalogue.h"

namespace moonsite {

const char* catalogue_name(FeatureKind kind);

/// The smallest feature that a level resolves.
double resolved_diameter_m(FeatureKind kind, const Level& level);

/// The header and the rows, in parts.
std::vector<std::string> site_catalogue(const Terrain& terrain, const std::vector<Level>& levels,
                                        FeatureKind kind);

/// The ids in the catalogue of rocks, row by row.
std::vector<std::uint64_t> site_rock_ids(const Terrain& terrain, const std::vector<Level>& levels);

}  // namespace moonsite
