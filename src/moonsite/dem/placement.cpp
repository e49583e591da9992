#include "moonsite/dem/placement.h"

#include "moonsite/config/validate.h"
#include "moonsite/core/error.h"
#include "moonsite/dem/dataset.h"
#include "moonsite/dem/georeference.h"

namespace moonsite {

void place_site(Config& config) {
    PlaceConfig& site = config.site;
    std::vector<dvec2>& waypoints = config.rover.dem_waypoints;
    if (site.chosen && site.dem_position.empty() && waypoints.empty()) return;

    std::optional<Georeference> finest;
    for (const DemConfig& dem : config.dems) {
        if (!dem.stored.empty()) continue;
        Georeference georeference(*open_dataset(dem, {site.latitude_deg, site.longitude_deg}), dem);
        if (!finest || georeference.pixel_m() < finest->pixel_m()) finest = std::move(georeference);
    }
    const auto located = [&](dvec2 point) {
        const std::optional<dvec3> direction = finest->direction_at_map(point);
        if (!direction)
            throw InputError("[{}, {}] is outside the finest DEM; give x and y in its own map coordinates",
                             point.x, point.y);
        return *direction;
    };

    if (!site.chosen || !site.dem_position.empty()) {
        const std::vector<dvec2>& points = site.dem_position.empty() ? waypoints : site.dem_position;
        const Place place = points.empty() ? finest->centre() : place_of(located(points[0]));
        const auto tidy = [](double angle) { return std::round(angle * 1e8) / 1e8; };
        site = {tidy(place.latitude_deg), tidy(place.longitude_deg), {}, true};
    }
    if (waypoints.empty()) return;
    const SiteFrame frame({site.latitude_deg, site.longitude_deg});
    config.rover.waypoints_m.clear();
    for (const dvec2 point : std::exchange(waypoints, {}))
        config.rover.waypoints_m.push_back(glm::round(frame.map_position(located(point)) * 1e3) / 1e3);
    validate(config);
}

}  // namespace moonsite
