#pragma once

#include <glm/vec3.hpp>
#include <vector>

namespace moonsite {

struct Mesh {
    std::vector<glm::vec3> positions;
    std::vector<glm::vec3> normals;
    std::vector<glm::uvec3> triangles;  ///< Counter-clockwise from the side that is drawn.
};

/// From the triangles round each vertex, weighted by their areas.
void add_smooth_normals(Mesh& mesh);

}  // namespace moonsite
