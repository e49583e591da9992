// A known surface, for DEMs of it to be held to.
#pragma once

#include "moonsite/site/site.h"
#include "support/rasters.h"
#include "support/support.h"

namespace moonsite::testing {

inline constexpr Place apollo_17{20.19, 30.77};
inline constexpr const char* equirectangular = "+proj=eqc +lat_ts=20 +lon_0=180";

/// No statistical ground, so that what is left is the DEM.
inline ConfigSources bare_site(const std::vector<std::string>& dems, Place place) {
    ConfigSources sources =
        small_site({"finest_texel_m=1", "relief.rms_at_1m_m=0", "craters.equilibrium=0", "rocks.cover=0"});
    sources.preset = "mare";
    sources.dems = dems;
    sources.site = fmt::format("{},{}", place.latitude_deg, place.longitude_deg);
    return sources;
}

/// Tilted and lopsided, so that any flip, turn or shift shows.
inline double hills(dvec2 p) {
    return -2500 + 0.2 * p.x - 0.05 * p.y + 6 * std::sin(p.x / 40 + 1) * std::cos(p.y / 55 + 0.5);
}

/// 160 pixels of 5 m each way, round Apollo 17.
inline GDALDatasetUniquePtr local_raster(const std::function<double(dvec2)>& value) {
    const SiteFrame frame(apollo_17);
    return draw_raster(equirectangular, apollo_17, {160, 160}, {5, -5},
                       [&](const dvec3& direction) { return value(frame.map_position(direction)); });
}

inline GDALDatasetUniquePtr hills_raster(const std::string& projection, Place place, dvec2 pixel = {5, -5},
                                         const std::function<bool(dvec2)>& missing = {}) {
    const SiteFrame frame(place);
    return draw_raster(projection, place, {160, 160}, pixel, [&](const dvec3& direction) {
        const dvec2 map = frame.map_position(direction);
        return missing && missing(map) ? std::nan("") : hills(map);
    });
}

inline double error_from_hills(const fs::path& site, double radius_m = 250) {
    const Grid grid{1};
    const Sample sample =
        Site(site).terrain().sample(grid, grid.covering(Bounds::around({0, 0}, radius_m)), surface_channels);
    double worst = 0;
    for_each_texel(sample.ground.window(), [&](int x, int y) {
        worst = std::max(worst, std::abs(sample.height(x, y) - hills(grid.centre(x, y))));
    });
    return worst;
}

}  // namespace moonsite::testing
