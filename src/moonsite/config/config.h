// The resolved configuration. Keys, ranges, defaults and meanings are declared once, in the *parameters.cpp
// files.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "moonsite/config/dem_config.h"
#include "moonsite/config/ground_config.h"
#include "moonsite/config/prop_config.h"
#include "moonsite/config/show_config.h"
#include "moonsite/core/math.h"
#include "moonsite/core/numerals.h"

namespace moonsite {

/// No window, waypoint or level lies further than this from the site along either axis.
inline constexpr double max_reach_m = 500e3;

struct PlaceConfig {
    double latitude_deg{};
    double longitude_deg{};
    std::vector<dvec2> dem_position;  ///< At most one; emptied once it has become a latitude and longitude.
    bool chosen = false;  ///< By the user, and not by a preset; otherwise a DEM moves the site to its centre.
};

/// The heading in a user's list of each of our columns; an empty one leaves that column out.
using ColumnNames = std::map<std::string, std::string>;

/// What the user puts on the ground, or keeps off it.
struct FeatureConfig {
    std::filesystem::path craters;
    std::filesystem::path rocks;
    ColumnNames crater_columns;
    ColumnNames rock_columns;
    DecimalMark decimal_mark{};
    std::set<std::string> lists_of_format_1;  ///< "craters" or "rocks", if such a site's copy is the list.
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
    std::vector<dvec2> places_m;
    std::vector<RectangleConfig> rectangles;
};

enum class PathChoice : std::uint8_t {
    waypoints,  ///< As given.
    safe_lane,  ///< Found on the ground.
};

struct RoverConfig {
    std::vector<dvec2> waypoints_m;
    std::vector<dvec2> dem_waypoints;  ///< Emptied once they have become `waypoints_m`.
    PathChoice path{};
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

enum class PresetSource : std::uint8_t {
    given,     ///< By the user, or by a stored site.
    open,      ///< Nothing has chosen one yet.
    by_place,  ///< It is the soil of the site's place.
};

struct Config {
    std::string preset;
    PresetSource preset_source{};
    std::uint64_t seed{};
    double finest_texel_m{};
    PlaceConfig site;
    std::vector<DemConfig> dems;
    double dem_stored_texels{};
    std::string download_mirror;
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
    ShowConfig show;
    std::vector<ViewConfig> views;
    std::vector<FlightConfig> flights;
    std::set<std::string> asked;  ///< The keys that the user set. The others follow the preset.
};

}  // namespace moonsite
