#pragma once

#include "moonsite/gpu/glb.h"
#include "moonsite/levels/atlas.h"
#include "moonsite/terrain/terrain.h"

namespace moonsite {

/// A box round the whole surface, in site axes, facing inward. Its far walls cover every pixel that could see
/// the ground exactly once, from inside or outside, and the fragment shader finds the true hit.
Mesh site_proxy(const SiteFrame& frame, const Bounds& map, double lowest_m, double highest_m);

struct Globe {
    Mesh mesh;
    Image map;
    Image surroundings;
};

/// The whole Moon in Moon-fixed axes. It turns into the terrain toward the site, and passes beneath the last
/// level.
Globe make_globe(const Terrain& terrain, const Atlas& atlas);

}  // namespace moonsite
