#include "moonsite/export/surface_points.h"

#include "moonsite/core/error.h"
#include "moonsite/core/interrupt.h"
#include "moonsite/core/parallel.h"
#include "moonsite/export/region.h"

namespace moonsite {
namespace {

/// The points in a square of this many texels a side are sampled together.
constexpr int shared_side = 128;

/// Those that decide a point's height and the central differences round it.
Window texels_round(dvec2 index) {
    return {floor_int(index.x) - 1, floor_int(index.y) - 1, 4, 4};
}

HeightAndNormal surface_in(const Sample& s, dvec2 index, double texel_m) {
    const double east =
        bilinear(index, [&](int i, int j) { return s.height(i + 1, j) - s.height(i - 1, j); });
    const double north =
        bilinear(index, [&](int i, int j) { return s.height(i, j + 1) - s.height(i, j - 1); });
    return {bilinear(index, [&](int i, int j) { return s.height(i, j); }),
            glm::normalize(dvec3(-east, -north, 2 * texel_m))};
}

/// The points' numbers, square by square and from south to north.
std::vector<std::vector<std::size_t>> by_square(const Grid& grid, std::span<const dvec2> points) {
    std::map<std::pair<int, int>, std::vector<std::size_t>> squares;
    for (std::size_t i = 0; i < points.size(); ++i) {
        const dvec2 point = points[i];
        const bool is_near =
            std::abs(point.x) <= max_reach_m && std::abs(point.y) <= max_reach_m;  // not if NaN
        if (!is_near) {
            throw InputError("point {}, ({}, {}), is not within the limit of {} km from the site", i, point.x,
                             point.y, max_reach_m / 1000);
        }
        if (i % 4096 == 0) stop_if_interrupted();
        const dvec2 square = grid.index(point) / double{shared_side};
        squares[{floor_int(square.y), floor_int(square.x)}].push_back(i);
    }
    std::vector<std::vector<std::size_t>> groups;
    groups.reserve(squares.size());
    for (auto& [square, members] : squares) groups.push_back(std::move(members));
    return groups;
}

}  // namespace

std::vector<HeightAndNormal> surface_at(const Terrain& terrain, std::span<const dvec2> points,
                                        double resolution_m) {
    check_resolution(resolution_m);
    const Grid grid{resolution_m};
    const std::vector<std::vector<std::size_t>> groups = by_square(grid, points);
    std::vector<HeightAndNormal> surface(points.size());
    parallel_for_each(groups, [&](const std::vector<std::size_t>& members) {
        Window texels = texels_round(grid.index(points[members.front()]));
        for (const std::size_t i : members) texels = texels.joined(texels_round(grid.index(points[i])));
        const Sample sample = terrain.sample(grid, texels, surface_channels);
        for (const std::size_t i : members)
            surface[i] = surface_in(sample, grid.index(points[i]), resolution_m);
    });
    return surface;
}

}  // namespace moonsite
