#include "moonsite/geometry/bvh.h"

#include <array>
#include <numeric>

namespace moonsite {
namespace {

constexpr int bins = 12;

struct Group {
    Box box;
    double count = 0;

    void add(const Box& other, double items) {
        box = {glm::min(box.min, other.min), glm::max(box.max, other.max)};
        count += items;
    }

    double cost() const {
        const dvec3 size = box.size();
        return count > 0 ? count * (size.x * size.y + size.y * size.z + size.z * size.x) : 0;
    }
};

/// Reorders the members, and returns how many go to the first child.
std::size_t split(std::span<const Box> items, std::span<std::size_t> members) {
    Box centres;
    for (const std::size_t i : members) centres.add(items[i].min + items[i].max);
    const auto bin_of = [&](std::size_t i, int axis) {
        const double along = items[i].min[axis] + items[i].max[axis] - centres.min[axis];
        return std::min(floor_int(bins * along / (centres.size()[axis] + 1e-30)), bins - 1);
    };
    double least = std::numeric_limits<double>::infinity();
    ivec2 best(0);  // the axis, and the first bin of the second child
    for (int axis = 0; axis < 3; ++axis) {
        std::array<Group, bins> groups;
        for (const std::size_t i : members) groups.at(bin_of(i, axis)).add(items[i], 1);
        for (int cut = 1; cut < bins; ++cut) {
            std::array<Group, 2> sides;
            for (int bin = 0; bin < bins; ++bin)
                sides.at(bin < cut ? 0 : 1).add(groups.at(bin).box, groups.at(bin).count);
            if (sides[0].count == 0 || sides[1].count == 0 || sides[0].cost() + sides[1].cost() >= least)
                continue;
            least = sides[0].cost() + sides[1].cost();
            best = {axis, cut};
        }
    }
    if (best.y == 0) return members.size() / 2;
    return std::ranges::stable_partition(members, [&](std::size_t i) { return bin_of(i, best.x) < best.y; })
               .begin() -
           members.begin();
}

void grow(Bvh& tree, std::span<const Box> items, std::size_t first, std::size_t count) {
    const std::span members(&tree.order[first], count);
    Group all;
    for (const std::size_t i : members) all.add(items[i], 1);
    const std::size_t index = tree.nodes.size();
    tree.nodes.push_back({all.box, first, count});
    if (count <= 4) return;
    const std::size_t half = split(items, members);
    grow(tree, items, first, half);
    grow(tree, items, first + half, count - half);
    tree.nodes[index] = {all.box, tree.nodes.size(), 0};
}

}  // namespace

Bvh build_bvh(std::span<const Box> items) {
    Bvh tree{{}, std::vector<std::size_t>(items.size())};
    std::iota(tree.order.begin(), tree.order.end(), 0);
    grow(tree, items, 0, items.size());
    return tree;
}

}  // namespace moonsite
