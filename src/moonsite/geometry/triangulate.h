// A lattice of ground as few triangles, by greedy insertion into a Delaunay triangulation (Garland and
// Heckbert 1995). Every texel is measured against its triangle, so the error is a bound and not an estimate.
#pragma once

#include "moonsite/core/raster.h"

namespace moonsite {

struct Triangulation {
    std::vector<ivec2> texels;
    std::vector<glm::uvec3> triangles;  ///< Counter-clockwise from above.
};

/// No point is further than `max_error_m` above or below the result, along its line to `moon_centre`, even
/// with the vertices rounded to floats. The vertices on a side of the window depend only on the points of
/// that side, so windows that share one meet without a crack. The window is 2 to 4096 texels each way.
Triangulation triangulate(const Raster<dvec3>& points, const dvec3& moon_centre, double max_error_m);

}  // namespace moonsite
