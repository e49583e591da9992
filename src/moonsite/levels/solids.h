// Solid rocks are not in the atlas's heights. Each level lists them over the leaves of its pyramid.
#pragma once

#include <span>

#include "moonsite/levels/atlas.h"

namespace moonsite {

/// Whether level `index` has a rock that is near it. As the level fades into the next at its edge, it gives
/// up the rocks that the next one lacks.
bool shows_solid(std::span<const Level> levels, std::size_t index, const SolidRock& solid);

struct SolidOverLeaf {
    int slot;   ///< Of the tile, as `Atlas::slot_number` counts.
    int leaf;   ///< Row by row within the tile.
    int solid;  ///< Its index.
    int top;    ///< In the level's steps above the origin.

    auto operator<=>(const SolidOverLeaf&) const = default;
};

/// Each rock over each leaf that it or its penumbra may reach, in order. `origin_m` is the origin's height.
std::vector<SolidOverLeaf> solids_over_leaves(const Atlas& atlas, std::span<const SolidRock> solids,
                                              double origin_m);

/// Those of one tile.
inline std::span<const SolidOverLeaf> in_slot(std::span<const SolidOverLeaf> all, int slot) {
    return std::ranges::equal_range(all, slot, {}, &SolidOverLeaf::slot);
}

}  // namespace moonsite
