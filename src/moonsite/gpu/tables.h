// The site model's second image: named sections of 32-bit entries, one to an RGBA pixel. docs/formats.md has
// the bits.
#pragma once

#include <map>
#include <string>

#include "moonsite/levels/atlas.h"
#include "moonsite/props/prop.h"
#include "moonsite/terrain/terrain.h"

namespace moonsite {

inline constexpr int table_width = 4096;

struct Tables {
    Image image;
    std::map<std::string, int> sections;  ///< The first entry of each.
    std::vector<int> level_tiles;         ///< The first entry of each level's part of "tiles".
    double lowest_m = 0;                  ///< Bounds on the whole surface.
    double highest_m = 0;
};

Tables build_tables(const Terrain& terrain, const Atlas& atlas, std::span<const Prop> props);

}  // namespace moonsite
