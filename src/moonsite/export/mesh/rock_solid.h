#pragma once

#include "moonsite/geometry/mesh.h"
#include "moonsite/terrain/terrain.h"

namespace moonsite {

/// A rock as a closed mesh in the site's Cartesian axes, less `origin`. Its top passes through each texel of
/// `grid` that shows the rock, and its rim and underside lie at least `sink_m` below the ground. Empty if no
/// texel shows it.
Mesh rock_solid(const Terrain& terrain, const Grid& grid, const Rock& rock, const dvec3& origin,
                double sink_m);

}  // namespace moonsite
