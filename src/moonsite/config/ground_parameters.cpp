#include "moonsite/config/parameters.h"

namespace moonsite {

std::vector<Parameter> ground_parameters(Config& config) {
    using enum Source;
    auto& relief = config.relief;
    auto& slope = config.slope;
    auto& craters = config.craters;
    auto& rocks = config.rocks;
    auto& albedo = config.albedo;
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
        {"relief.patchiness", number(relief.patchiness, 0, 1), "0.45", assumed,
         "How unevenly the relief of 1 to 25 m is shared between smooth flats and rough patches. Its mean power is kept."},
        {"relief.clods_per_m2", number(relief.clods_per_m2, 0, 1000), "250", assumed,
         "Clods wider than 1 cm on a square metre of soil, on average. They lie in patches."},
        {"relief.grain_slope_deg", number(relief.grain_slope_deg, 0, 30), "5", derived,
         "RMS slope that each octave of the soil's grain adds, at wavelengths from 2 to 30 mm. Fitted to photographs."},
        {"relief.on_dems", choice(relief.on_dems, {"matched", "whole"}), "matched", assumed,
         "The relief added below a DEM's resolution: continuing the DEM's own roughness, or the law's whole."},

        {"slope.median_deg", number(slope.median_deg, 0, 20), "0", assumed,
         "If not 0, the median one-axis slope that relief and craters together are to have over the whole landscape. "
         "It sets `relief.rms_at_1m_m` and `craters.depth_scale`."},
        {"slope.baseline_m", number(slope.baseline_m, 0.1, 5000), "1", assumed,
         "The distance over which that slope is taken."},

        {"craters.law", choice(craters.law, {"power", "trask", "viper"}), "power", assumed,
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
        {"craters.depth_law", choice(craters.depth_law, {"by_size", "log_uniform"}), "by_size", quoted,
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
        {"craters.ruggedness", number(craters.ruggedness, 0, 2), "1", assumed,
         "Scales the lumps on a crater's wall and rim, and the hummocks of its ejecta; 0 for a polished bowl."},
        {"craters.slumping", number(craters.slumping, 0, 2), "1", assumed,
         "Scales the slumps in the walls of large craters, and the terraces of those from 15 km."},
        {"craters.erase", &craters.erase, "true", assumed,
         "Whether a young crater erases the older ground inside it, or only adds to it."},
        {"craters.on_dems", choice(craters.on_dems, {"unseen", "narrow"}), "unseen", assumed,
         "The random craters on a DEM: those that it could not have shown, or all under three times its resolution."},
        {"craters.listed_on_dems", choice(craters.listed_on_dems, {"auto", "dig", "label"}), "auto", assumed,
         "Your own craters on a DEM: dug unless it has a bowl there; always dug; or only catalogued and labelled."},

        {"rocks.law", choice(rocks.law, {"golombek_rapp", "power"}), "golombek_rapp", assumed,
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
        {"rocks.shape", choice(rocks.shape, {"angular", "cap", "solid"}), "solid", assumed,
         "Faceted blocks; lumpy elliptical caps; or irregular solids, from perched to nearly buried."},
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
        {"albedo.mosaics", &albedo.mosaics, "[]", assumed,
         "Real pictures of the ground's brightness: file names, or maps of `file` and the DEM options."},
    };
    // clang-format on
}

std::vector<Parameter> globe_parameters(Config& config) {
    using enum Source;
    auto& globe = config.globe;

    // clang-format off
    return {
        {"globe.rms_relief_m", number(globe.rms_relief_m, 0, 5000), "1500", assumed,
         "Rolling relief of the whole-Moon model."},
        {"globe.mapped", &globe.mapped, "true", assumed,
         "Whether it has craters, rays and dark maria too."},
        {"globe.through_site", &globe.through_site, "true", assumed,
         "Whether those run through the site's ground, from 15 km out. Otherwise the site's laws hold everywhere."},
        {"globe.divisions", number(globe.divisions, 8, 256), "128", assumed,
         "Its mesh is an icosahedron with each edge cut into this many, and its map has eight times as many rows."},
    };
    // clang-format on
}

}  // namespace moonsite
