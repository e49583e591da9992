#include "moonsite/config/parameters.h"

#include "moonsite/core/resources.h"

namespace moonsite {
namespace {

std::vector<Parameter> general_parameters(Config& config) {
    using enum Source;
    auto& site = config.site;
    // clang-format off
    return {
        {"preset", choice(config.preset, preset_names()), "mare", assumed,
         "The preset that the other settings start from. If none is given, a place or a DEM chooses it."},
        {"seed", &config.seed, "1", assumed,
         "Chooses the statistical ground."},
        {"finest_texel_m", number(config.finest_texel_m, 1.0 / 256, 16), "0.015625", assumed,
         "Texel of the finest octave, a power of two. Changing it changes the finest relief."},
        {"dems", &config.dems, "[]", assumed,
         "Real elevation models: file names, URLs, `auto`, or maps of `file` and the DEM options."},
        {"download_mirror", &config.download_mirror, "''", assumed,
         "A server that `auto` asks in place of the archives, for `MIRROR/HOST/PATH`."},
        {"dem_stored_texels", number(config.dem_stored_texels, 256, 8192), "2048", assumed,
         "Each octave of a DEM is stored out to this many of its texels from the site."},

        {"props", records(config.props), "[]", assumed,
         "Hardware on the ground: maps of the prop settings."},
        {"views", records(config.views), "[]", assumed,
         "Views of your own, after the built-in ones: maps of the view settings."},
        {"flights", records(config.flights), "[]", assumed,
         "Flights of your own: maps of the flight settings. One with a built-in flight's name replaces it."},

        {"site.latitude_deg", number(site.latitude_deg, -90, 90), "0.67409", quoted,
         "North positive. The default is Apollo 11 (LROC). `site: Shackleton` sets both, as `--site` does."},
        {"site.longitude_deg", number(site.longitude_deg, -180, 360), "23.47298", quoted,
         "East positive."},

        {"site.dem_position", &site.dem_position, "[]", assumed,
         "In place of those: `[x, y]` in the finest DEM's own map coordinates."},
    };
    // clang-format on
}

std::vector<Parameter> feature_parameters(Config& config) {
    using enum Source;
    auto& features = config.features;

    // clang-format off
    return {
        {"features.craters", &features.craters, "''", assumed,
         "A list of your own craters: a table, a craterstats file, or a vector file that GDAL reads."},
        {"features.rocks", &features.rocks, "''", assumed,
         "A list of your own rocks."},
        {"features.crater_columns", &features.crater_columns, "{}", assumed,
         "What the list calls our columns, as in `{diameter_km: Diameter}`. An empty name leaves that column out."},
        {"features.rock_columns", &features.rock_columns, "{}", assumed,
         "The same for the rocks."},
        {"features.decimal_mark", choice(features.decimal_mark, {"auto", "point", "comma"}), "auto", assumed,
         "For a list in which no number shows whether 1,250 is over a thousand or under two."},
        {"features.replace", &features.replace, "false", assumed,
         "Whether they replace the random ones in their range of size, within the rectangle round them."},
        {"features.pads_m", &features.pads_m, "[]", assumed,
         "Centres of landing pads, as `[east, north]` points. A pad is cleared of random rocks and craters."},
        {"features.pad_radius_m", number(features.pad_radius_m, 0.1, 1000), "10", assumed,
         "Craters over four times as wide as this are the lie of the land, and stay."},
    };
    // clang-format on
}

std::vector<Parameter> scene_parameters(Config& config) {
    using enum Source;
    auto& levels = config.levels;
    auto& rover = config.rover;
    auto& light = config.light;
    // clang-format off
    return {
        {"levels.reach_m", number(levels.reach_m, 100, 300e3), "150000", derived,
         "The 2:1 levels continue until they reach this far from the rover's path."},
        {"levels.quality", number(levels.quality, 0.25, 4), "1", assumed,
         "Each 2:1 level covers the path and 512 texels round it, times this."},
        {"levels.places_m", &levels.places_m, "[]", assumed,
         "Further `[east, north]` points where the ground is as fine as along the path."},
        {"levels.rectangles", &levels.rectangles, "[]", assumed,
         "In place of 2:1 levels: `[texel_m, columns, rows, blend_m]` centred on the site, finest first."},

        {"rover.waypoints_m", &rover.waypoints_m, "[[50, 0], [-50, 0]]", assumed,
         "The path, as `[east, north]` points."},
        {"rover.dem_waypoints", &rover.dem_waypoints, "[]", assumed,
         "In place of that: the path in the finest DEM's own map coordinates. By default the site is then its start."},
        {"rover.path", choice(rover.path, {"waypoints", "auto"}), "waypoints", assumed,
         "`auto` replaces the waypoints with a safe 100 m lane with an open view, within 200 m of the site."},
        {"rover.tilts", &rover.tilts, "false", assumed,
         "Whether the camera pitches and rolls with the ground."},
        {"rover.speed_m_per_s", number(rover.speed_m_per_s, 0.01, 20), "1", assumed,
         "Speed along the path."},
        {"rover.eye_height_m", number(rover.eye_height_m, 0.6, 100), "1.524", assumed,
         "Camera above the ground."},
        {"rover.chassis_m", number(rover.chassis_m, 0.1, 20), "2.3", assumed,
         "Length of path over which the ground under the rover is averaged."},

        {"light.hapke_set", choice(light.hapke_set, {"lroc_mare", "lroc_highland", "ct18b1"}), "lroc_mare", quoted,
         "A whole set of Hapke parameters; the LROC sets are from Sato et al. 2014."},
        {"light.date", &light.date, "2026-10-17", assumed,
         "The views' morning, noon, evening and night are sought near this UTC date."},
        {"light.true_distances", &light.true_distances, "true", assumed,
         "Whether sunlight and earthshine follow the distances of the Sun and Earth."},
        {"light.eclipses", &light.eclipses, "true", assumed,
         "Whether the Earth can hide the Sun."},
        {"light.bounce", &light.bounce, "true", assumed,
         "Whether shadows are lit by the ground round them."},
        {"light.colour", &light.colour, "true", quoted,
         "Whether the soil has the faint brown of Apollo 16's, 1.12 : 1 : 0.82."},
        {"light.resolved_roughness", &light.resolved_roughness, "true", derived,
         "Whether Hapke's roughness shrinks by what each level draws itself."},
        {"light.lamp_intensity_cd", number(light.lamp_intensity_cd, 0, 1e8), "20000", assumed,
         "The rover's lamp, on its axis."},
        {"light.lamp_beam_deg", number(light.lamp_beam_deg, 1, 180), "40", assumed,
         "Full width of its Gaussian beam at half power."},
        {"light.lamp_offset_m", number(light.lamp_offset_m, 0, 2), "0.1016", assumed,
         "The lamp above the eye, along the camera's up axis."},
        {"light.earth_albedo", number(light.earth_albedo, 0, 1), "0.226", quoted,
         "Geometric albedo of the Earth, taken as a Lambert sphere."},
    };
    // clang-format on
}

}  // namespace

std::vector<std::string> preset_names() {
    std::vector<std::string> names;
    for (const Resource& file : resources()) {
        if (file.path.starts_with("config/")) names.push_back(std::filesystem::path(file.path).stem());
    }
    return names;
}

std::vector<Parameter> parameters(Config& config) {
    std::vector<Parameter> all;
    for (const auto section : {general_parameters, ground_parameters, feature_parameters, scene_parameters,
                               globe_parameters, show_parameters})
        std::ranges::move(section(config), std::back_inserter(all));
    return all;
}

}  // namespace moonsite
