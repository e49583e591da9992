// A11 to A13: how many craters and rocks there are.
#pragma once

#include "moonsite/levels/level.h"
#include "moonsite/terrain/features/catalogue.h"
#include "moonsite/verify/report/check.h"
#include "moonsite/verify/report/plot.h"

namespace moonsite {

struct Counts {
    Check check;
    /// The law, the catalogue and the function, per square metre and octave of size.
    std::vector<Series> series;
};

/// Each octave of size against the law in `nominal`: in the catalogue, and also in `generator`, over a wider
/// area, where the levels are too small to tell 20 % too many from chance. Only what is really there is
/// counted, so a generator that loses features fails.
Counts check_counts(FeatureKind kind, const Config& nominal, const Terrain& generator,
                    std::span<const Level> levels, std::span<const CatalogueRow> catalogue);

/// The density that the generator draws from, against the law of covered area integrated numerically.
Check check_rock_law(const RockConfig& nominal, const Rocks& generator);

}  // namespace moonsite
