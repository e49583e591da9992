#pragma once

#include "moonsite/terrain/terrain.h"

namespace moonsite {

/// The ends of a 100 m lane, driven west within 200 m of the site, that best avoids rocks and slopes and sees
/// furthest.
std::vector<dvec2> find_lane(const Terrain& terrain);

}  // namespace moonsite
