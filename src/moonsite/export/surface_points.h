// The ground at scattered points.
#pragma once

#include "moonsite/terrain/terrain.h"

namespace moonsite {

struct HeightAndNormal {
    double height_m;  ///< Above the sphere, with rocks.
    dvec3 normal;     ///< In the map's axes.
};

/// Bilinear between the texels of that resolution. Points that are near each other share their samples, and
/// each gets the value that it would get alone. Throws InputError for one that is off the map.
std::vector<HeightAndNormal> surface_at(const Terrain& terrain, std::span<const dvec2> points,
                                        double resolution_m);

}  // namespace moonsite
