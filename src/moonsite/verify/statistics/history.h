// L05 to L09: what a crater's age does to it and to the ground round it.
#pragma once

#include "moonsite/terrain/features/catalogue.h"
#include "moonsite/verify/report/check.h"

namespace moonsite {

/// Holds the catalogue and `generator` to the laws in `nominal`.
std::vector<Check> check_history(const Config& nominal, const Terrain& generator,
                                 std::span<const CatalogueRow> craters);

}  // namespace moonsite
