#include "moonsite/geometry/icosphere.h"

#include <array>
#include <map>

#include "moonsite/core/raster.h"
#include "moonsite/geo/frame.h"

namespace moonsite {

Icosphere icosphere(int divisions) {
    // Two poles, and a belt of ten corners that zigzags round the equator.
    std::array<dvec3, 12> corners{dvec3(0, 0, 1), dvec3(0, 0, -1)};
    std::vector<glm::ivec3> faces;
    const auto belt = [](int i) { return 2 + i % 10; };
    for (int i = 0; i < 10; ++i) {
        const bool north = i % 2 == 0;
        corners[belt(i)] = direction_of({degrees(std::atan(north ? 0.5 : -0.5)), 36.0 * i});
        const int left = belt(north ? i : i + 2);
        const int right = belt(north ? i + 2 : i);
        faces.emplace_back(north ? 0 : 1, left, right);
        faces.emplace_back(left, belt(i + 1), right);
    }

    Icosphere sphere;
    sphere.directions.reserve(10 * square(divisions) + 2);
    sphere.triangles.reserve(std::size_t{20} * square(divisions));
    std::map<std::array<int, 12>, unsigned> on_edges;  // by the weight of each corner
    Raster<unsigned> vertices({0, 0, divisions + 1, divisions + 1});
    for (const glm::ivec3& face : faces) {
        for_each_texel(vertices.window(), [&](int i, int j) {
            const glm::ivec3 weights(divisions - i - j, i, j);
            if (weights.x < 0) return;
            const auto fresh = static_cast<unsigned>(sphere.directions.size());
            unsigned& vertex = vertices.at(i, j) = fresh;
            if (weights.x * i * j == 0) {
                std::array<int, 12> name{};
                for (int c = 0; c < 3; ++c) name[face[c]] = weights[c];
                vertex = on_edges.try_emplace(name, fresh).first->second;
            }
            if (vertex == fresh)
                sphere.directions.push_back(glm::normalize(
                    dmat3(corners[face.x], corners[face.y], corners[face.z]) * dvec3(weights)));
            if (j == 0) return;
            sphere.triangles.emplace_back(vertices.at(i, j - 1), vertices.at(i + 1, j - 1), vertex);
            if (i > 0) sphere.triangles.emplace_back(vertices.at(i, j - 1), vertex, vertices.at(i - 1, j));
        });
    }
    return sphere;
}

}  // namespace moonsite
