// The resolved configuration. Keys, ranges, defaults and meanings are declared once, in parameters.cpp.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "moonsite/core/math.h"

namespace moonsite {

/// No window, waypoint or level lies further than this from the site along either axis.
inline constexpr double max_reach_m = 500e3;

struct PlaceConfig {
    double latitude_deg{};
    double longitude_deg{};
    std::vector<dvec2> dem_position;  ///< At most one; emptied once it has become a latitude and longitude.
    bool chosen = false;  ///< By the user, and not by a preset; otherwise a DEM moves the site to its centre.
};

struct ReliefConfig {
    double rms_at_1m_m{};
    double hurst{};
    double fine_hurst{};
    double fine_below_m{};
    double broad_hurst{};
    double broad_above_m{};
    double longest_wavelength_m{};
    double creep{};

    bool operator==(const ReliefConfig&) const = default;
};

struct SlopeConfig {
    double median_deg{};
    double baseline_m{};
};

struct CraterConfig {
    std::string law;
    double equilibrium{};
    double exponent{};
    double surface_age_gyr{};
    double min_diameter_m{};
    double max_diameter_m{};
    std::string depth_law;
    double min_depth_ratio{};
    double max_depth_ratio{};
    double depth_scatter{};
    double depth_scale{};
    double wall_straightness{};
    double rim_ratio{};
    double rim_reach_radii{};
    double max_wear{};
    double diffusivity_m2_per_myr{};
    double diffusivity_exponent{};
    double irregularity{};
    bool erase{};

    bool operator==(const CraterConfig&) const = default;
};

struct RockConfig {
    std::string law;
    double cover{};
    double decay_per_m{};
    double per_m2_over_1m{};
    double exponent{};
    double pebble_exponent{};
    double min_diameter_m{};
    double max_diameter_m{};
    std::string shape;
    double height_ratio{};
    double height_offset_m{};
    double height_scatter{};
    double albedo_ratio{};
    double surge_ratio{};
    double ejecta_cover{};
    double ejecta_from_m{};
};

struct AlbedoConfig {
    double halo{};
    double wall{};
    double mottling{};

    bool varies() const { return halo + wall + mottling > 0; }
};

/// What the user puts on the ground, or keeps off it.
struct FeatureConfig {
    std::filesystem::path craters;
    std::filesystem::path rocks;
    bool replace{};
    std::vector<dvec2> pads_m;
    double pad_radius_m{};
};

/// A level centred on the site.
struct RectangleConfig {
    double texel_m{};
    int columns{};
    int rows{};
    double blend_m{};
};

struct LevelConfig {
    double reach_m{};
    double quality{};
    std::vector<RectangleConfig> rectangles;
};

struct RoverConfig {
    std::vector<dvec2> waypoints_m;
    std::vector<dvec2> dem_waypoints;  ///< Emptied once they have become `waypoints_m`.
    std::string path;
    bool tilts{};
    double speed_m_per_s{};
    double eye_height_m{};
    double chassis_m{};
};

struct LightConfig {
    std::string hapke_set;
    std::string date;
    bool true_distances{};
    bool eclipses{};
    bool bounce{};
    bool colour{};
    bool resolved_roughness{};
    double lamp_intensity_cd{};
    double lamp_beam_deg{};
    double lamp_offset_m{};
    double earth_albedo{};
};

struct ViewConfig {
    std::string title;
    std::string time;
    double azimuth_deg{};
    double elevation_deg{};
    double exposure{};
    double mode{};
    bool lamp{};
};

/// Each list of numbers is empty, to keep the model's own, or overrides it.
struct PropConfig {
    std::string name{};
    std::filesystem::path model{};
    std::vector<dvec2> position_m{};  ///< At most one.
    double heading_deg{};
    double scale{};
    std::string up{};
    double cleared_m{};
    std::vector<double> colour{};
    std::vector<double> colour_srgb{};
    std::vector<double> metallic{};
    std::vector<double> roughness{};
    std::vector<double> ior{};

    bool is_painted() const { return !colour.empty() || !colour_srgb.empty(); }
};

struct GlobeConfig {
    double rms_relief_m{};
    bool mapped{};
    double divisions{};
};

/// A DEM file, and what the user says of it where the file itself is silent.
struct DemConfig {
    std::filesystem::path file;
    std::filesystem::path stored;  ///< A site folder's ingested copy, which stands in for the file.
    std::optional<double> band;
    std::optional<double> scale;
    std::optional<double> offset_m;
    std::optional<double> no_data;
    std::optional<double> west_deg;
    std::optional<double> east_deg;
    std::optional<double> south_deg;
    std::optional<double> north_deg;
    std::optional<double> pixel_m;
    std::optional<double> detail_below_m;
};

struct Config {
    std::string preset;
    std::uint64_t seed{};
    double finest_texel_m{};
    PlaceConfig site;
    std::vector<DemConfig> dems;
    double dem_stored_texels{};
    ReliefConfig relief;
    SlopeConfig slope;
    CraterConfig craters;
    RockConfig rocks;
    AlbedoConfig albedo;
    FeatureConfig features;
    LevelConfig levels;
    RoverConfig rover;
    LightConfig light;
    GlobeConfig globe;
    std::vector<PropConfig> props;
    std::vector<ViewConfig> views;
};

}  // namespace moonsite
