// A tree of bounding boxes, in the order that a walk without a stack meets them.
#pragma once

#include <span>

#include "moonsite/props/model.h"

namespace moonsite {

struct BoxNode {
    Box box;
    std::size_t first =
        0;  ///< Of a leaf, into the tree's order; of a branch, the node after its last descendant.
    std::size_t count = 0;  ///< 0 for a branch, whose first child is the next node.
};

struct BoxTree {
    std::vector<BoxNode> nodes;
    std::vector<std::size_t> order;  ///< Indices of the items, leaf by leaf.
};

/// Leaves hold at most four items. Splits are chosen by the surface area heuristic.
BoxTree build_box_tree(std::span<const Box> items);

}  // namespace moonsite
