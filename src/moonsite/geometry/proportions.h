// The measures by which geologists describe a rock's shape. The mesh must be closed, and round the origin.
#pragma once

#include "moonsite/core/math.h"
#include "moonsite/geometry/mesh.h"

namespace moonsite {

/// Negative if the triangles face inward.
double volume_of(const Mesh& mesh);

/// Volume over that of the convex hull. The mesh must be about as wide in all directions.
double convexity_of(const Mesh& mesh);

/// Of the box along its principal axes, longest first.
dvec3 principal_sides(const Mesh& mesh);

}  // namespace moonsite
