#include "moonsite/site/draft.h"

#include "moonsite/geo/times_of_day.h"
#include "moonsite/site/lane.h"
#include "moonsite/site/store_dems.h"
#include "moonsite/terrain/survey.h"

namespace moonsite {

void check_times(const Config& config) {
    parse_utc(config.light.date);
    for (const ViewConfig& view : config.views) TimesOfDay().named(view.time);
}

bool has_own_files(const Config& config) {
    return !config.dems.empty() || !config.albedo.mosaics.empty() || !config.features.craters.empty() ||
           !config.features.rocks.empty() || !config.props.empty();
}

Draft draft_site(Config asked, const fs::path& folder) {
    store_dems(asked, folder);
    std::vector<ListSummary> lists = store_lists(asked, folder);

    Config config = asked;
    fit_slope(config);
    if (std::exchange(config.rover.path, PathChoice::waypoints) == PathChoice::safe_lane)
        config.rover.waypoints_m = find_lane(Terrain(config));

    StagedProps hardware = stage_props(config);
    for (std::size_t i = 0; i < config.props.size(); ++i) {
        PropConfig& prop = config.props[i];
        write_file(folder / prop.model, {hardware.stored_models[i]});
        asked.props[i].model = prop.model;
        asked.props[i].name = prop.name;
    }
    return {std::move(asked), std::move(config), std::move(hardware), std::move(lists)};
}

Skyline rover_skyline(const Terrain& terrain, const Atlas& atlas, const RoverPath& path) {
    const dvec3 eye =
        rover_at(path, view_delay_s).position + dvec3(0, 0, terrain.config().rover.eye_height_m);
    return trace_skyline(terrain.frame(), atlas.height_field(), eye);
}

}  // namespace moonsite
