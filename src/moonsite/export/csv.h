#pragma once

#include "moonsite/terrain/catalogue.h"

namespace moonsite {

/// Streams the features centred in `window`, and returns how many. Refuses more than 50 million before
/// writing any.
std::size_t export_csv(const Terrain& terrain, FeatureKind kind, const Bounds& window, double min_diameter_m,
                       const fs::path& path);

}  // namespace moonsite
