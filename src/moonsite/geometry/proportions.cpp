#include "moonsite/geometry/proportions.h"

#include <glm/matrix.hpp>

#include "moonsite/geometry/box.h"
#include "moonsite/geometry/icosphere.h"

namespace moonsite {

double volume_of(const Mesh& mesh) {
    double volume = 0;
    for (const glm::uvec3& t : mesh.triangles)
        volume +=
            glm::determinant(glm::mat3(mesh.positions[t.x], mesh.positions[t.y], mesh.positions[t.z])) / 6;
    return volume;
}

double convexity_of(const Mesh& mesh) {
    // The hull is the space behind 1002 touching planes.
    std::vector<glm::vec3> planes;  // each normal over its distance
    for (const glm::vec3 normal : icosphere(10).directions) {
        float reach = 0;
        for (const glm::vec3& position : mesh.positions) reach = std::max(reach, glm::dot(position, normal));
        planes.push_back(normal / reach);
    }
    Mesh hull = mesh;
    for (glm::vec3& position : hull.positions) {
        float inside = 0;
        for (const glm::vec3& plane : planes) inside = std::max(inside, glm::dot(position, plane));
        position /= inside;
    }
    return volume_of(mesh) / volume_of(hull);
}

dvec3 principal_sides(const Mesh& mesh) {
    // Power iteration finds the longest axis of the vertices' spread, and inverse iteration the shortest.
    dmat3 spread(0);
    for (const dvec3 position : mesh.positions) spread += glm::outerProduct(position, position);
    dvec3 longest(0.6, 0.7, 0.4);
    dvec3 shortest = longest;
    for (int i = 0; i < 100; ++i) {
        longest = glm::normalize(spread * longest);
        shortest = glm::normalize(glm::inverse(spread) * shortest);
    }
    Box box;
    for (const dvec3 position : mesh.positions)
        box.add(position * dmat3(longest, glm::normalize(glm::cross(shortest, longest)), shortest));
    return box.size();
}

}  // namespace moonsite
