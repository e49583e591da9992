// What a mesh is too coarse for, baked into an image that tilts its normals.
#pragma once

#include "moonsite/export/mesh/mesh_model.h"

namespace moonsite {

/// The same area as `coarse`, with each texel cut into whole ones of at most `texel_m`. Throws InputError if
/// that is no finer, or is more than an image can hold.
Region refined(const Region& coarse, double texel_m);

/// As glTF has them: eastward along the surface, and then the sign that makes the third axis point north.
std::vector<glm::vec4> eastward_tangents(const Mesh& mesh);

/// The surface's normal at each texel of `fine`, in the tangent space of `ground`, whose texture spans that
/// region.
Image bake_normal_map(const Terrain& terrain, const RockSplit& rocks, const Region& fine,
                      const MeshPart& ground);

}  // namespace moonsite
