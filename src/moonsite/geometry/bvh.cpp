// Built from the top down by the binned surface area heuristic (SAH): the chance that a ray enters a box goes
// as its area, so a split costs the sum, over its two sides, of area times items.
#include "moonsite/geometry/bvh.h"

#include <algorithm>
#include <array>
#include <cassert>
#include <numeric>
#include <optional>

namespace moonsite {
namespace {

constexpr int bin_count = 12;

/// Some items, of which only the bounds and the number matter.
struct Cluster {
    Box box;
    std::size_t count = 0;

    void add(const Cluster& other) {
        box.add(other.box);
        count += other.count;
    }

    double sah_cost() const { return static_cast<double>(count) * box.surface_area(); }
};

/// Equal slices, along one axis, of the box round the items' centres.
struct Bins {
    Box centres;
    int axis = 0;

    int index_of(const Box& item) const {
        const double along = item.centre()[axis] - centres.min[axis];
        return std::min(floor_int(bin_count * along / (centres.size()[axis] + 1e-30)), bin_count - 1);
    }
};

struct Split {
    Bins bins;
    int first_right_bin = 0;
    double cost = 0;
};

/// Nothing if all the members have one centre.
std::optional<Split> cheapest_split(std::span<const Box> items, std::span<const std::size_t> members) {
    Box centres;
    for (const std::size_t i : members) centres.add(items[i].centre());

    std::optional<Split> best;
    for (int axis = 0; axis < 3; ++axis) {
        // Sort the members into bins.
        const Bins bins{centres, axis};
        std::array<Cluster, bin_count> binned;
        for (const std::size_t i : members) binned.at(bins.index_of(items[i])).add({items[i], 1});

        // Price a cut between each two neighbouring bins.
        for (int cut = 1; cut < bin_count; ++cut) {
            Cluster left;
            Cluster right;
            for (int bin = 0; bin < bin_count; ++bin) (bin < cut ? left : right).add(binned.at(bin));
            if (left.count == 0 || right.count == 0) continue;
            const double cost = left.sah_cost() + right.sah_cost();
            if (!best || cost < best->cost) best = {.bins = bins, .first_right_bin = cut, .cost = cost};
        }
    }
    return best;
}

/// Moves the left child's members to the front, and returns how many they are.
std::size_t partition_members(std::span<const Box> items, std::span<std::size_t> members) {
    const std::optional<Split> split = cheapest_split(items, members);
    if (!split) return members.size() / 2;
    const auto right = std::ranges::stable_partition(
        members, [&](std::size_t i) { return split->bins.index_of(items[i]) < split->first_right_bin; });
    return members.size() - right.size();
}

/// Appends the node for `count` items from `first` in the tree's order, and then its descendants.
void add_subtree(Bvh& tree, std::span<const Box> items, std::size_t first, std::size_t count) {
    assert(count > 0 && first + count <= items.size());
    const std::span members(&tree.order[first], count);
    Box box;
    for (const std::size_t i : members) box.add(items[i]);

    const std::size_t index = tree.nodes.size();
    if (count <= most_items_in_bvh_leaf) {
        tree.nodes.push_back({.box = box, .skip = index + 1, .first_item = first, .item_count = count});
        return;
    }
    tree.nodes.push_back({.box = box});
    const std::size_t left_count = partition_members(items, members);
    add_subtree(tree, items, first, left_count);
    add_subtree(tree, items, first + left_count, count - left_count);
    tree.nodes[index].skip = tree.nodes.size();
}

}  // namespace

Bvh build_bvh(std::span<const Box> items) {
    Bvh tree{.nodes = {}, .order = std::vector<std::size_t>(items.size())};
    std::iota(tree.order.begin(), tree.order.end(), 0);
    add_subtree(tree, items, 0, items.size());
    return tree;
}

}  // namespace moonsite
