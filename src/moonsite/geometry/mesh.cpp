#include "moonsite/geometry/mesh.h"

#include <glm/geometric.hpp>

namespace moonsite {

void add_smooth_normals(Mesh& mesh) {
    mesh.normals.assign(mesh.positions.size(), glm::vec3(0));
    for (const glm::uvec3& t : mesh.triangles) {
        const glm::vec3 normal =
            glm::cross(mesh.positions[t.y] - mesh.positions[t.x], mesh.positions[t.z] - mesh.positions[t.x]);
        for (const unsigned corner : {t.x, t.y, t.z}) mesh.normals[corner] += normal;
    }
    for (glm::vec3& normal : mesh.normals) normal = glm::normalize(normal);
}

}  // namespace moonsite
