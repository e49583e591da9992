#include "moonsite/dem/placement.h"

#include "moonsite/config/validate.h"
#include "moonsite/core/error.h"

namespace moonsite {
namespace {

/// A raster with no CRS is centred on the site, so the site must be known, and two would lie on each other.
void check_unplaced(const std::vector<Tiles>& dems, const PlaceConfig& site) {
    const Tiles* first = nullptr;
    for (const Tiles& tiles : dems) {
        if (!tiles.georeference().is_on_site() || tiles.dem().pixel_m) continue;
        if (!site.chosen) {
            throw InputError(
                "{} does not say where on the Moon it lies. Give the place of its centre with --site",
                tiles.dem().file.string());
        }
        if (first != nullptr) {
            throw InputError(
                "{} and {} have no CRS, so each would be centred on the site. If they are tiles, join them "
                "with gdalbuildvrt",
                first->dem().file.string(), tiles.dem().file.string());
        }
        first = &tiles;
    }
}

}  // namespace

void place_site(Config& config, const std::vector<Tiles>& dems) {
    PlaceConfig& site = config.site;
    std::vector<dvec2>& waypoints = config.rover.dem_waypoints;
    check_unplaced(dems, site);
    if (dems.empty() || (site.chosen && site.dem_position.empty() && waypoints.empty())) return;

    const Georeference& finest = std::ranges::min_element(dems, {}, [](const Tiles& tiles) {
                                     return tiles.georeference().pixel_m();
                                 })->georeference();
    const auto located = [&](dvec2 point) {
        const std::optional<dvec3> direction = finest.direction_at_map(point);
        if (!direction)
            throw InputError("[{}, {}] is outside the finest DEM; give x and y in its own map coordinates",
                             point.x, point.y);
        return *direction;
    };

    if (!site.chosen || !site.dem_position.empty()) {
        const std::vector<dvec2>& points = site.dem_position.empty() ? waypoints : site.dem_position;
        // The centre of a global DEM is no place in particular, so the preset's stands.
        const Place usual =
            finest.is_global() ? Place{site.latitude_deg, site.longitude_deg} : finest.centre();
        const Place place = points.empty() ? usual : place_of(located(points[0]));
        const auto tidy = [](double angle) { return std::round(angle * 1e8) / 1e8; };
        site.latitude_deg = tidy(place.latitude_deg);
        site.longitude_deg = tidy(place.longitude_deg);
        site.dem_position.clear();
        site.chosen = true;
    }
    if (waypoints.empty()) return;
    const SiteFrame frame({site.latitude_deg, site.longitude_deg});
    config.rover.waypoints_m.clear();
    for (const dvec2 point : std::exchange(waypoints, {}))
        config.rover.waypoints_m.push_back(glm::round(frame.map_position(located(point)) * 1e3) / 1e3);
    validate(config);
}

void place_site(Config& config) {
    place_site(config, Tiles::open(config.dems, {config.site.latitude_deg, config.site.longitude_deg}));
}

}  // namespace moonsite
