// L05 to L09: what a crater's age does to it and to the ground round it.
#pragma once

#include "moonsite/report/check.h"
#include "moonsite/terrain/catalogue.h"

namespace moonsite {

/// Holds the catalogue and `generator` to the laws in `nominal`.
std::vector<Check> check_history(const Config& nominal, const Terrain& generator,
                                 std::span<const CatalogueRow> craters);

}  // namespace moonsite
