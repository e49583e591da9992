#pragma once

#include <map>

#include "moonsite/site/site.h"

namespace moonsite {

/// Which row of rocks.csv a point of the ground belongs to.
class RockRows {
public:
    /// `atlas` must outlive this.
    RockRows(const Site& site, const Atlas& atlas);

    /// From 1, not counting the header; 0 on soil.
    int at(dvec2 map);

private:
    const Atlas* atlas_;
    Terrain terrain_;
    std::map<std::uint64_t, int> rows_;
    std::map<std::tuple<const Level*, int, int>, Raster<std::uint64_t>> tiles_;
};

}  // namespace moonsite
