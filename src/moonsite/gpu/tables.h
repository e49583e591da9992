// The site model's second image: named sections of 32-bit entries, one to an RGBA pixel. docs/formats.md has
// the bits.
#pragma once

#include <map>
#include <string>

#include "moonsite/levels/atlas.h"
#include "moonsite/props/prop.h"
#include "moonsite/terrain/terrain.h"

namespace moonsite {

/// The shader tries no more of the solid rocks over one leaf than this.
inline constexpr int most_rocks_per_leaf = 64;

struct Tables {
    Image image;
    std::map<std::string, int> sections;  ///< The first entry of each.
    std::uint32_t stamp = 0;              ///< A hash of all the rest.
    double lowest_m = 0;                  ///< Bounds on the whole surface.
    double highest_m = 0;
};

/// The atlas's own image holds `atlas_rows` of its rows, and any others spill into the tables.
Tables build_tables(const Terrain& terrain, const Atlas& atlas, std::span<const Prop> props, int atlas_rows);

}  // namespace moonsite
