#include "moonsite/geometry/split_boxes.h"

#include <algorithm>

namespace moonsite {
namespace {

Box box_of(const Triangle& triangle) {
    Box box;
    for (const dvec3& corner : triangle) box.add(corner);
    return box;
}

/// Cutting a sliver in n divides the area of its boxes by n. This many leave them about `tolerable_waste`
/// times its own.
double useful_pieces(const Triangle& triangle) {
    constexpr double tolerable_waste = 32;
    constexpr double most_pieces = 64;
    const double both_faces = glm::length(glm::cross(triangle[1] - triangle[0], triangle[2] - triangle[0]));
    if (both_faces == 0) return 1;
    return std::clamp(box_of(triangle).surface_area() / (tolerable_waste * both_faces), 1.0, most_pieces);
}

/// How many pieces each triangle gets.
std::vector<int> share_out(std::span<const Triangle> triangles, std::size_t most_extra) {
    // The boxes' total area is least when the pieces go as the square root of each box's area.
    struct Claim {
        double useful;
        double weight;
    };
    std::vector<Claim> claims;
    double least_weight = std::numeric_limits<double>::infinity();
    for (const Triangle& triangle : triangles) {
        const Claim claim{useful_pieces(triangle), std::sqrt(box_of(triangle).surface_area())};
        if (claim.useful > 1) least_weight = std::min(least_weight, claim.weight / claim.useful);
        claims.push_back(claim);
    }

    // Start by granting every claim, and raise the price of a piece until they fit.
    std::vector<int> pieces(triangles.size());
    for (double price = least_weight;; price *= 1.25) {
        std::size_t extra = 0;
        for (std::size_t i = 0; i < claims.size(); ++i) {
            pieces[i] = floor_int(std::clamp(claims[i].weight / price, 1.0, claims[i].useful));
            extra += pieces[i] - 1;
        }
        if (extra <= most_extra) return pieces;
    }
}

/// Round the part of a triangle between two planes across `axis`, whose corners all lie on the triangle's
/// edges.
Box box_between(const Triangle& triangle, int axis, double low, double high) {
    Box box;
    for (std::size_t i = 0; i < 3; ++i) {
        const dvec3& from = triangle.at(i);
        const dvec3& to = triangle.at((i + 1) % 3);
        if (from[axis] >= low && from[axis] <= high) box.add(from);
        for (const double plane : {low, high}) {
            if ((from[axis] < plane) != (to[axis] < plane))
                box.add(glm::mix(from, to, (plane - from[axis]) / (to[axis] - from[axis])));
        }
    }
    return box;
}

int longest_axis(const dvec3& size) {
    if (size.x >= size.y && size.x >= size.z) return 0;
    return size.y >= size.z ? 1 : 2;
}

}  // namespace

SplitBoxes split_boxes(std::span<const Triangle> triangles, std::size_t most_extra) {
    const std::vector<int> pieces = share_out(triangles, most_extra);
    SplitBoxes split;
    for (std::size_t i = 0; i < triangles.size(); ++i) {
        const Box whole = box_of(triangles[i]);
        const int axis = longest_axis(whole.size());
        const auto plane = [&](double k) {
            return std::lerp(whole.min[axis], whole.max[axis], k / pieces[i]);
        };
        for (int k = 0; k < pieces[i]; ++k) {
            split.boxes.push_back(box_between(triangles[i], axis, plane(k), plane(k + 1)));
            split.triangles.push_back(i);
        }
    }
    return split;
}

}  // namespace moonsite
