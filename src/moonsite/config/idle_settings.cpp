#include "moonsite/config/idle_settings.h"

#include "moonsite/config/describe.h"
#include "moonsite/core/error.h"

namespace moonsite {
namespace {

enum class Relation : std::uint8_t {
    selects,   ///< The other setting chooses which keys count.
    replaces,  ///< It is given in their place, and may follow them on the command line.
};

struct Rule {
    std::vector<std::string> keys;
    bool idle;
    std::string other;
    Relation relation;
    std::string_view remedy;
};

std::vector<Rule> rules_for(const Config& config) {
    using enum Relation;
    const FeatureConfig& features = config.features;
    const bool has_list = !features.craters.empty() || !features.rocks.empty();
    const bool fits_slope = config.slope.median_deg > 0;
    const bool finds_lane = config.rover.path == PathChoice::safe_lane;
    // clang-format off
    return {
        {{"craters.equilibrium", "craters.exponent"}, config.craters.law != CraterLaw::power,
         "craters.law", selects, "set craters.law=power"},
        {{"craters.depth_scatter"}, config.craters.depth_law != DepthLaw::by_size,
         "craters.depth_law", selects, "set craters.depth_law=by_size"},
        {{"rocks.cover", "rocks.decay_per_m", "rocks.pebble_exponent"}, config.rocks.law != RockLaw::golombek_rapp,
         "rocks.law", selects, "set rocks.law=golombek_rapp"},
        {{"rocks.per_m2_over_1m", "rocks.exponent"}, config.rocks.law != RockLaw::power,
         "rocks.law", selects, "set rocks.law=power"},
        {{"dem_stored_texels"}, config.dems.empty() && config.albedo.mosaics.empty(),
         "dems", selects, "give a DEM"},
        {{"relief.fine_hurst"}, config.relief.fine_below_m == 0,
         "relief.fine_below_m", selects, "give that a wavelength"},
        {{"relief.broad_hurst"}, config.relief.broad_above_m == 0,
         "relief.broad_above_m", selects, "give that a wavelength"},
        {{"relief.rms_at_1m_m", "craters.depth_scale"}, fits_slope,
         "slope.median_deg", replaces, "set slope.median_deg=0"},
        {{"slope.baseline_m"}, !fits_slope,
         "slope.median_deg", selects, "give the slope"},
        {{"globe.through_site"}, !config.globe.mapped,
         "globe.mapped", selects, "set globe.mapped=true"},
        {{"levels.reach_m", "levels.quality"}, !config.levels.rectangles.empty(),
         "levels.rectangles", replaces, "set levels.rectangles=[]"},
        {{"rover.waypoints_m", "rover.dem_waypoints"}, finds_lane,
         "rover.path", replaces, "set rover.path=waypoints"},
        {{"rover.waypoints_m"}, !config.rover.dem_waypoints.empty(),
         "rover.dem_waypoints", replaces, "set rover.dem_waypoints=[]"},
        {{"site.latitude_deg", "site.longitude_deg"}, !config.site.dem_position.empty(),
         "site.dem_position", replaces, "set site.dem_position=[]"},
        {{"features.crater_columns"}, features.craters.empty(),
         "features.craters", selects, "give the list"},
        {{"features.rock_columns"}, features.rocks.empty(),
         "features.rocks", selects, "give the list"},
        {{"features.replace", "features.decimal_mark"}, !has_list,
         "features.craters", selects, "give a list of craters or rocks"},
        {{"features.pad_radius_m"}, features.pads_m.empty(),
         "features.pads_m", selects, "give a pad"},
    };
    // clang-format on
}

}  // namespace

void refuse_idle_settings(const Config& config, const Config& preset, const TypedKeys& typed) {
    const auto when = [&](const std::string& key) { return typed.contains(key) ? typed.at(key) : 0; };
    for (const Rule& rule : rules_for(config)) {
        for (const std::string& key : rule.keys) {
            if (!rule.idle || !typed.contains(key)) continue;
            const bool may_give_way = rule.relation == Relation::replaces || when(key) == in_file;
            if (may_give_way && when(rule.other) > when(key)) continue;
            const std::map<std::string, std::string> values = setting_values(config);
            if (values.at(key) == setting_values(preset).at(key)) continue;
            throw InputError("{} has no effect while {} is {}; leave it out, or {}", key, rule.other,
                             values.at(rule.other), rule.remedy);
        }
    }
}

}  // namespace moonsite
