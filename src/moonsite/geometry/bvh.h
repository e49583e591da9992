// A bounding volume hierarchy, flattened depth first so that a shader can walk it without a stack.
#pragma once

#include <span>
#include <vector>

#include "moonsite/geometry/box.h"

namespace moonsite {

constexpr std::size_t most_items_in_bvh_leaf = 4;

/// A ray that enters a node's box goes on to the next node, which is a branch's first child. One that misses
/// it goes on to `skip`.
struct BvhNode {
    Box box;
    std::size_t skip = 0;        ///< The node after this one's last descendant.
    std::size_t first_item = 0;  ///< Of a leaf, in Bvh::order.
    std::size_t item_count = 0;  ///< 0 in a branch.

    bool is_leaf() const { return item_count > 0; }
};

struct Bvh {
    std::vector<BvhNode> nodes;      ///< The root is the first.
    std::vector<std::size_t> order;  ///< Indices of the items, leaf by leaf.
};

/// From the boxes of one or more items.
Bvh build_bvh(std::span<const Box> items);

}  // namespace moonsite
