// Exported meshes as Assimp reads them back, and what the tests measure on them.
#pragma once

#include <assimp/scene.h>
#include <assimp/Importer.hpp>

#include "moonsite/api/moonsite.h"
#include "moonsite/core/json.h"
#include "moonsite/geo/frame.h"
#include "support/support.h"

namespace moonsite::testing {

using Triangle = std::array<dvec3, 3>;

inline dvec3 transformed(const Json& matrix, const dvec3& point) {
    dvec3 result(0);
    for (int i = 0; i < 3; ++i)
        result[i] = glm::dot(matrix[i].get<dvec3>(), point) + matrix[i][3].get<double>();
    return result;
}

/// The triangles of each mesh in a file, in the site's axes by way of the sidecar's transform to the Moon's.
inline std::vector<std::vector<Triangle>> read_meshes(const fs::path& path, const SiteFrame& frame) {
    const Json to_moon = Json::parse(read_text(path.string() + ".json"))["to_moon_fixed"];
    Assimp::Importer importer;
    const aiScene* scene = importer.ReadFile(path.string(), 0);
    REQUIRE(scene != nullptr);
    std::vector<std::vector<Triangle>> meshes;
    for (const aiMesh* mesh : std::span(scene->mMeshes, scene->mNumMeshes)) {
        std::vector<dvec3> points;
        for (const aiVector3D& v : std::span(mesh->mVertices, mesh->mNumVertices))
            points.push_back((transformed(to_moon, {v.x, v.y, v.z}) - frame.origin()) * frame.axes());
        meshes.emplace_back();
        for (const aiFace& face : std::span(mesh->mFaces, mesh->mNumFaces))
            meshes.back().push_back(
                {points[face.mIndices[0]], points[face.mIndices[1]], points[face.mIndices[2]]});
    }
    return meshes;
}

/// How far along a ray it meets the front of a triangle, or misses it by under `slack_m`; else infinity.
inline double distance_to(const Triangle& t, const dvec3& origin, const dvec3& direction, double slack_m) {
    const dvec3 normal = glm::normalize(glm::cross(t[1] - t[0], t[2] - t[0]));
    if (glm::dot(normal, direction) >= 0) return INFINITY;
    const double distance = glm::dot(t[0] - origin, normal) / glm::dot(direction, normal);
    for (int i = 0; i < 3; ++i) {
        const dvec3 inward = glm::normalize(glm::cross(normal, t[(i + 1) % 3] - t[i]));
        if (glm::dot(origin + direction * distance - t[i], inward) < -slack_m) return INFINITY;
    }
    return distance;
}

/// The length of the edges that are not matched by exactly one running the other way.
inline double open_edges_m(const std::vector<Triangle>& mesh) {
    std::map<std::array<double, 6>, int> uses;
    for (const Triangle& t : mesh) {
        for (int i = 0; i < 3; ++i)
            ++uses[{t[i].x, t[i].y, t[i].z, t[(i + 1) % 3].x, t[(i + 1) % 3].y, t[(i + 1) % 3].z}];
    }
    double length = 0;
    for (const auto& [e, count] : uses) {
        if (count != 1 || !uses.contains({e[3], e[4], e[5], e[0], e[1], e[2]}))
            length += std::hypot(e[3] - e[0], e[4] - e[1]);
    }
    return length;
}

inline std::string window_option(const api::Window& w) {
    return fmt::format("--window {},{},{},{} ", w.west, w.south, w.east, w.north);
}

}  // namespace moonsite::testing
