// Whether the catalogued features are really in the delivered heights.
#pragma once

#include "moonsite/terrain/features/catalogue.h"
#include "moonsite/verify/report/check.h"
#include "moonsite/verify/statistics/cores.h"

namespace moonsite {

Check check_craters_present(std::span<const Core> cores, std::span<const CatalogueRow> craters,
                            const Craters& generator);
Check check_rocks_present(std::span<const Core> cores, std::span<const CatalogueRow> rocks,
                          const Atlas& atlas, const Terrain& terrain);

}  // namespace moonsite
