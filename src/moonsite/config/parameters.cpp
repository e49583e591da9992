#include "moonsite/config/parameters.h"

#include "moonsite/core/resources.h"

namespace moonsite {
namespace {

std::vector<Parameter> general_parameters(Config& config) {
    using enum Source;
    auto& site = config.site;
    // clang-format off
    return {
        {"preset", ChoiceField{&config.preset, preset_names()}, "mare", assumed,
         "The preset that the other settings start from."},
        {"seed", &config.seed, "1", assumed,
         "Chooses the statistical ground."},
        {"finest_texel_m", number(config.finest_texel_m, 1.0 / 256, 16), "0.015625", assumed,
         "Texel of the finest octave, a power of two. Changing it changes the finest relief."},
        {"dems", &config.dems, "[]", assumed,
         "Real elevation models: file names, or maps of `file` and the DEM options."},
        {"dem_stored_texels", number(config.dem_stored_texels, 256, 8192), "2048", assumed,
         "Each octave of a DEM is stored out to this many of its texels from the site."},

        {"props", records(config.props), "[]", assumed,
         "Hardware on the ground: maps of the prop settings."},
        {"views", records(config.views), "[]", assumed,
         "Views of your own, after the built-in ones: maps of the view settings."},

        {"site.latitude_deg", number(site.latitude_deg, -90, 90), "0.67409", quoted,
         "North positive. The default is Apollo 11 (LROC)."},
        {"site.longitude_deg", number(site.longitude_deg, -180, 360), "23.47298", quoted,
         "East positive."},

        {"site.dem_position", &site.dem_position, "[]", assumed,
         "In place of those: `[x, y]` in the finest DEM's own map coordinates."},
    };
    // clang-format on
}

std::vector<Parameter> ground_parameters(Config& config) {
    using enum Source;
    auto& relief = config.relief;
    auto& slope = config.slope;
    auto& craters = config.craters;
    auto& rocks = config.rocks;
    auto& albedo = config.albedo;
    auto& features = config.features;
    // clang-format off
    return {
        {"relief.rms_at_1m_m", number(relief.rms_at_1m_m, 0, 0.5), "0.0465", derived,
         "RMS height difference over 1 m of the power law, before craters and rocks."},
        {"relief.hurst", number(relief.hurst, 0.3, 0.98), "0.9", quoted,
         "Hurst exponent H: power falls as frequency to the -(2H + 2) (Cai and Fa 2020)."},
        {"relief.fine_hurst", number(relief.fine_hurst, 0.3, 0.98), "0.69", quoted,
         "H of the soil's own roughness (Helfenstein and Shepard 1999)."},
        {"relief.fine_below_m", number(relief.fine_below_m, 0, 100), "1", assumed,
         "Wavelength below which `fine_hurst` holds; 0 for one power law throughout."},
        {"relief.broad_hurst", number(relief.broad_hurst, 0.05, 1.5), "0.3", derived,
         "H of the broad relief: low where it levels off, and over 1 where smooth mountains stand on it."},
        {"relief.broad_above_m", number(relief.broad_above_m, 0, 3e6), "45000", derived,
         "Wavelength above which `broad_hurst` holds; 0 for none."},
        {"relief.longest_wavelength_m", number(relief.longest_wavelength_m, 1000, 3e6), "300000", derived,
         "Outer scale of the relief, rounded to an octave."},
        {"relief.creep", number(relief.creep, 0, 10), "2.5", assumed,
         "Wrinkles a few metres apart along the contours of steep slopes, relative to the relief of that size."},

        {"slope.median_deg", number(slope.median_deg, 0, 20), "0", assumed,
         "If not 0, the median one-axis slope that relief and craters together are to have over the whole landscape. "
         "It sets `relief.rms_at_1m_m` and `craters.depth_scale`."},
        {"slope.baseline_m", number(slope.baseline_m, 0.1, 5000), "1", assumed,
         "The distance over which that slope is taken."},

        {"craters.law", ChoiceField{&craters.law, {"power", "trask", "viper"}}, "power", assumed,
         "Counts in equilibrium: the next two settings; Trask's 10^-1.1 / D^2; or NASA's specification for VIPER."},
        {"craters.equilibrium", number(craters.equilibrium, 0, 0.3), "0.1", derived,
         "C in the `power` law N(>D) = C / D^b per square metre, D at formation. It includes craters too worn to count."},
        {"craters.exponent", number(craters.exponent, 1.5, 2.5), "2", quoted,
         "b in that law (Trask 1966)."},
        {"craters.surface_age_gyr", number(craters.surface_age_gyr, 0, 4.5), "3.6", assumed,
         "Caps the counts by Neukum's 2001 production function, and the wear of large craters; 0 for no cap."},
        {"craters.min_diameter_m", number(craters.min_diameter_m, 0.02, 1e5), "0.1", assumed,
         "Smallest crater."},
        {"craters.max_diameter_m", number(craters.max_diameter_m, 0.02, 1e5), "6000", assumed,
         "Largest crater. From 15 km they have flat floors and central peaks."},
        {"craters.depth_law", ChoiceField{&craters.depth_law, {"by_size", "log_uniform"}}, "by_size", quoted,
         "Fresh depth over diameter: rising from the least at 70 m to the most at 500 m (after Stopar 2017), "
         "or random between them."},
        {"craters.min_depth_ratio", number(craters.min_depth_ratio, 0.005, 0.3), "0.15", derived,
         "Least fresh depth, rim to floor, over diameter."},
        {"craters.max_depth_ratio", number(craters.max_depth_ratio, 0.005, 0.3), "0.21", quoted,
         "Most fresh depth over diameter (Stopar 2017)."},
        {"craters.depth_scatter", number(craters.depth_scatter, 0, 0.6), "0.35", assumed,
         "With `by_size`, depths vary uniformly by this fraction either way; less above 70 m."},
        {"craters.depth_scale", number(craters.depth_scale, 0.001, 1), "1", assumed,
         "Multiplies the depth of every random crater."},
        {"craters.wall_straightness", number(craters.wall_straightness, 0, 10), "2.2", derived,
         "0 for a parabolic bowl; otherwise the walls are straight beyond 1 / this of the radius. Fitted so that wear "
         "takes the depth that Fassett and Thomson found."},
        {"craters.rim_ratio", number(craters.rim_ratio, 0, 0.5), "0.18", derived,
         "Rim height over depth: 0.025 D on a small crater, 0.038 D on a large one (Pike 1977 has 0.036 D)."},
        {"craters.rim_reach_radii", number(craters.rim_reach_radii, 1.1, 3), "1.5", quoted,
         "Where the rim, which falls as the inverse cube of distance, ends (Fassett and Thomson 2014)."},
        {"craters.max_wear", number(craters.max_wear, 0, 0.1), "0.07", derived,
         "Wear is diffusivity times age over D^2, uniform up to this; 0 keeps every rim sharp."},
        {"craters.diffusivity_m2_per_myr", number(craters.diffusivity_m2_per_myr, 0.01, 100), "5.5", quoted,
         "Topographic diffusivity for a 1 km crater (Fassett and Thomson 2014)."},
        {"craters.diffusivity_exponent", number(craters.diffusivity_exponent, 0, 1.5), "0.87", quoted,
         "Diffusivity grows as this power of diameter, from 5 m up (Fassett et al. 2022)."},
        {"craters.irregularity", number(craters.irregularity, 0, 0.15), "0.07", assumed,
         "How far a young rim departs from a circle: each harmonic n of its radius is up to this over n."},
        {"craters.erase", &craters.erase, "true", assumed,
         "Whether a young crater erases the older ground inside it, or only adds to it."},

        {"rocks.law", ChoiceField{&rocks.law, {"golombek_rapp", "power"}}, "golombek_rapp", assumed,
         "The size law of the scattered rocks."},
        {"rocks.cover", number(rocks.cover, 0, 0.3), "0.0125", quoted,
         "k in Golombek and Rapp's F(D) = k exp(-q D), the area under rocks wider than D (Di 2016)."},
        {"rocks.decay_per_m", number(rocks.decay_per_m, 0.1, 20), "3", derived,
         "q in that law. LROC photographs show few metre rocks away from young craters."},
        {"rocks.pebble_exponent", number(rocks.pebble_exponent, 0, 3), "2.11", quoted,
         "Below 0.1 m, where that law has too few, counts rise at least as this power of 1 / D (Surveyor I)."},
        {"rocks.per_m2_over_1m", number(rocks.per_m2_over_1m, 0, 0.02), "0.0003", quoted,
         "K in the `power` law N(>D) = K / D^b per square metre (NASA's specification for VIPER)."},
        {"rocks.exponent", number(rocks.exponent, 1, 3), "2.482", quoted,
         "b in that law."},
        {"rocks.min_diameter_m", number(rocks.min_diameter_m, 0.01, 30), "0.024", assumed,
         "Smallest rock."},
        {"rocks.max_diameter_m", number(rocks.max_diameter_m, 0.01, 30), "8", assumed,
         "Largest rock."},
        {"rocks.shape", ChoiceField{&rocks.shape, {"angular", "cap"}}, "angular", assumed,
         "Faceted blocks, or lumpy elliptical caps."},
        {"rocks.height_ratio", number(rocks.height_ratio, 0.05, 1), "0.5", quoted,
         "Exposed height over diameter (NASA SP-8023)."},
        {"rocks.height_offset_m", number(rocks.height_offset_m, 0, 0.1), "0", assumed,
         "Added to every rock's height."},
        {"rocks.height_scatter", number(rocks.height_scatter, 0, 0.9), "0.3", assumed,
         "Heights vary uniformly by this fraction either way."},
        {"rocks.albedo_ratio", number(rocks.albedo_ratio, 0.2, 5), "1.7", assumed,
         "Brightness of rock over that of soil, before the opposition surge."},
        {"rocks.surge_ratio", number(rocks.surge_ratio, 0, 1), "0.5", assumed,
         "Opposition surge of rock over that of soil, whose pores make it."},
        {"rocks.ejecta_cover", number(rocks.ejecta_cover, 0, 0.1), "0.025", derived,
         "Area under each octave of block size on a new crater's rim; all sizes together cover about 15 %."},
        {"rocks.ejecta_from_m", number(rocks.ejecta_from_m, 1, 1e4), "20", quoted,
         "The smallest crater that digs through the soil and throws blocks: four times the regolith's depth."},

        {"albedo.halo", number(albedo.halo, 0, 1.5), "0.7", assumed,
         "Brightening at a new crater's rim, as a fraction of the soil's albedo."},
        {"albedo.wall", number(albedo.wall, 0, 0.5), "0.06", assumed,
         "Brightening of a young crater's steep wall."},
        {"albedo.mottling", number(albedo.mottling, 0, 0.1), "0.025", assumed,
         "Old ejecta is lighter or darker by up to this."},

        {"features.craters", &features.craters, "''", assumed,
         "A CSV file of your own craters."},
        {"features.rocks", &features.rocks, "''", assumed,
         "A CSV file of your own rocks."},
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
    auto& globe = config.globe;
    // clang-format off
    return {
        {"levels.reach_m", number(levels.reach_m, 100, 300e3), "150000", derived,
         "The 2:1 levels continue until they reach this far from the rover's path."},
        {"levels.quality", number(levels.quality, 0.25, 4), "1", assumed,
         "Each 2:1 level covers the path and 512 texels round it, times this."},
        {"levels.rectangles", &levels.rectangles, "[]", assumed,
         "In place of 2:1 levels: `[texel_m, columns, rows, blend_m]` centred on the site, finest first."},

        {"rover.waypoints_m", &rover.waypoints_m, "[[50, 0], [-50, 0]]", assumed,
         "The path, as `[east, north]` points."},
        {"rover.dem_waypoints", &rover.dem_waypoints, "[]", assumed,
         "In place of that: the path in the finest DEM's own map coordinates. By default the site is then its start."},
        {"rover.path", ChoiceField{&rover.path, {"waypoints", "auto"}}, "waypoints", assumed,
         "`auto` replaces the waypoints with a safe 100 m lane with an open view, within 200 m of the site."},
        {"rover.tilts", &rover.tilts, "false", assumed,
         "Whether the camera pitches and rolls with the ground."},
        {"rover.speed_m_per_s", number(rover.speed_m_per_s, 0.01, 20), "1", assumed,
         "Speed along the path."},
        {"rover.eye_height_m", number(rover.eye_height_m, 0.6, 100), "1.524", assumed,
         "Camera above the ground."},
        {"rover.chassis_m", number(rover.chassis_m, 0.1, 20), "2.3", assumed,
         "Length of path over which the ground under the rover is averaged."},

        {"light.hapke_set", ChoiceField{&light.hapke_set, {"lroc_mare", "lroc_highland", "ct18b1"}}, "lroc_mare", quoted,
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

        {"globe.rms_relief_m", number(globe.rms_relief_m, 0, 5000), "1500", assumed,
         "Rolling relief of the whole-Moon model."},
        {"globe.mapped", &globe.mapped, "true", assumed,
         "Whether it has craters, basins and dark maria too."},
        {"globe.divisions", number(globe.divisions, 8, 256), "128", assumed,
         "Its mesh is an icosahedron with each edge cut into this many, and its map has eight times as many rows."},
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
    for (const auto section : {general_parameters, ground_parameters, scene_parameters})
        std::ranges::move(section(config), std::back_inserter(all));
    return all;
}

std::vector<Parameter> parameters(PropConfig& prop) {
    using enum Source;
    // clang-format off
    return {
        {"model", &prop.model, "lander", assumed, "`lander`, `target`, or a model file."},
        {"name", &prop.name, "''", assumed, "Its label; by default the model's name."},
        {"position_m", &prop.position_m, "[]", assumed, "`[east, north]` of its middle; by default beside the rover's path."},
        {"heading_deg", number(prop.heading_deg, -360, 360), "90", assumed, "Where its front faces, clockwise from north."},
        {"scale", number(prop.scale, 1e-6, 1e4), "1", assumed, "Metres to the model's unit."},
        {"up", ChoiceField{&prop.up, {"auto", "y", "z"}}, "auto", assumed, "The model's up axis; by default its format's."},
        {"cleared_m", number(prop.cleared_m, 0, 1000), "0", assumed, "Radius cleared as a landing pad is, if more than its own."},
        {"colour", NumbersField{&prop.colour, 3}, "[]", assumed,
         "Paints it all: linear reflectance from 0 to 1, as one grey or `[red, green, blue]`."},
        {"colour_srgb", NumbersField{&prop.colour_srgb, 3}, "[]", assumed, "The same in sRGB, from 0 to 255."},
        {"metallic", NumbersField{&prop.metallic, 1}, "[]", assumed, "From 0 to 1, in place of the model's."},
        {"roughness", NumbersField{&prop.roughness, 1}, "[]", assumed, "From 0.045 to 1, in place of the model's."},
        {"ior", NumbersField{&prop.ior, 1}, "[]", assumed, "Index of refraction, from 1 to 3, in place of the model's."},
    };
    // clang-format on
}

std::vector<Parameter> parameters(ViewConfig& view) {
    using enum Source;
    // clang-format off
    return {
        {"title", &view.title, "Untitled", assumed, "On the dashboard and the action."},
        {"time", &view.time, "morning", assumed, "`morning`, `noon`, `evening`, `night`, or a UTC time."},
        {"azimuth_deg", number(view.azimuth_deg, -360, 360), "270", assumed, "Where the rover looks, clockwise from north."},
        {"elevation_deg", number(view.elevation_deg, -85, 85), "0", assumed, "Above level."},
        {"exposure", number(view.exposure, -1, 2), "0.1", assumed,
         "The gain is 10^(6 exposure): 0.1 suits the day, 0.5 the lamp and 0.72 earthshine."},
        {"mode", number(view.mode, 0, 10), "10", assumed, "What is shown; 10 is the full physics."},
        {"lamp", &view.lamp, "false", assumed, "Whether the lamp is on."},
    };
    // clang-format on
}

const std::vector<DemOption>& dem_options() {
    // clang-format off
    static const std::vector<DemOption> options{
        {"band", &DemConfig::band, {1, 1000},
         "The band that holds height, from 1."},
        {"scale", &DemConfig::scale, {1e-9, 1e9},
         "Metres per stored unit, in place of the file's own scale, offset and unit."},
        {"offset_m", &DemConfig::offset_m, {-1e7, 1e7},
         "Added to the scaled values, in place of the file's own offset."},
        {"no_data", &DemConfig::no_data, {-1e30, 1e30},
         "The stored value that marks a missing pixel."},
        {"west_deg", &DemConfig::west_deg, {-360, 360},
         "With the next three, the outer edges of a latitude and longitude grid whose first row is northmost, "
         "in place of the file's own georeferencing."},
        {"east_deg", &DemConfig::east_deg, {-360, 360}, ""},
        {"south_deg", &DemConfig::south_deg, {-90, 90}, ""},
        {"north_deg", &DemConfig::north_deg, {-90, 90}, ""},
        {"pixel_m", &DemConfig::pixel_m, {0.001, 1e5},
         "Pixel size of a `.npy` array, which is centred on the site with its first row southmost."},
        {"detail_below_m", &DemConfig::detail_below_m, {0, 1e5},
         "Where statistical detail starts; by default the DEM's true resolution, measured from it. 0, or anything "
         "less than its pixel, forbids any change at the pixel's size."},
    };
    // clang-format on
    return options;
}

}  // namespace moonsite
