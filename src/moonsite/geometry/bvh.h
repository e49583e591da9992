// A tree of bounding boxes, in the order that a walk without a stack meets them.
#pragma once

#include <span>
#include <vector>

#include "moonsite/geometry/box.h"

namespace moonsite {

struct BvhNode {
    Box box;
    std::size_t first =
        0;  ///< Of a leaf, into the tree's order; of a branch, the node after its last descendant.
    std::size_t count = 0;  ///< 0 for a branch, whose first child is the next node.
};

struct Bvh {
    std::vector<BvhNode> nodes;
    std::vector<std::size_t> order;  ///< Indices of the items, leaf by leaf.
};

/// Leaves hold at most four items. Splits are chosen by the surface area heuristic.
Bvh build_bvh(std::span<const Box> items);

}  // namespace moonsite
