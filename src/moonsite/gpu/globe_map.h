// The globe's two images: the heights and albedo that its mesh is too coarse for, over the whole Moon and
// more finely round the site.
#pragma once

#include "moonsite/core/image.h"
#include "moonsite/levels/level.h"
#include "moonsite/terrain/globe/globe_features.h"
#include "moonsite/terrain/terrain.h"

namespace moonsite {

/// By default, texels of 5 km for craters, or 21 km for rolling relief alone.
inline Graticule globe_lattice(const GlobeConfig& globe) {
    return Graticule(round_int(globe.divisions) * (globe.mapped ? 8 : 2));
}

/// The whole Moon on a graticule: the terrain toward the site, a global DEM or mosaic where there is one, and
/// elsewhere statistical. Albedo is relative to the site's soil. If the globe does not run through the site,
/// the terrain gives way to it from `site_radius_m`.
GlobeFeatures whole_moon(const Terrain& terrain, const Graticule& lattice, double site_radius_m);

/// The terrain on the site's map, to well beyond `site`, so that nothing changes where the globe takes over.
GlobeFeatures surroundings(const Terrain& terrain, const Bounds& site);

/// R and G are the high and low bytes of the height, and B is the albedo times 100.
Image globe_image(const GlobeFeatures& moon);

/// The constants with which globe_fs.glsl reads those images.
std::string globe_glsl(const Config& config, const SiteFrame& frame, std::span<const Level> levels);

}  // namespace moonsite
