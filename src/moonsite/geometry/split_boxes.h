// Long, thin, slanting triangles, such as a CAD model's tubes are made of, have boxes that are nearly empty
// and overlap each other, so no BVH over those boxes spares a ray much work.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "moonsite/geometry/box.h"

namespace moonsite {

using Triangle = std::array<dvec3, 3>;

/// Boxes that together hold each triangle, and for each box the index of its triangle.
struct SplitBoxes {
    std::vector<Box> boxes;
    std::vector<std::size_t> triangles;
};

/// One box for a compact triangle, and a row of them along a sliver: at most `most_extra` more than there are
/// triangles. The triangles themselves stay whole, so no cracks open between them.
SplitBoxes split_boxes(std::span<const Triangle> triangles, std::size_t most_extra);

}  // namespace moonsite
