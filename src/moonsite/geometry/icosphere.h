#pragma once

#include <vector>

#include "moonsite/core/math.h"

namespace moonsite {

struct Icosphere {
    std::vector<dvec3> directions;
    std::vector<glm::uvec3> triangles;  ///< Counter-clockwise from outside.
};

/// An icosahedron with each edge cut into `divisions`: 10 divisions^2 + 2 shared vertices on the unit sphere.
Icosphere icosphere(int divisions);

}  // namespace moonsite
