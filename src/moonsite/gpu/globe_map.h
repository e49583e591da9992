// The globe's image: the slopes and albedo that its mesh is too coarse for.
#pragma once

#include "moonsite/core/image.h"
#include "moonsite/terrain/globe/globe_features.h"
#include "moonsite/terrain/terrain.h"

namespace moonsite {

/// By default, texels of 5 km for craters, or 21 km for rolling relief alone.
inline Graticule globe_lattice(const GlobeConfig& globe) {
    return Graticule(round_int(globe.divisions) * (globe.mapped ? 8 : 2));
}

/// The whole Moon on a graticule: the terrain toward the site, a global DEM or mosaic where there is one, and
/// elsewhere statistical. Albedo is 1 round the site, whose soil the globe shares.
GlobeFeatures whole_moon(const Terrain& terrain, const Graticule& lattice, double site_radius_m);

/// R and G are 128 + 254 times the gradient to the east and north, and B is the albedo times 100.
Image globe_image(const GlobeFeatures& moon, const Graticule& lattice);

}  // namespace moonsite
