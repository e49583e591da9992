#include "moonsite/gpu/params_glsl.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "moonsite/gpu/globe_map.h"
#include "moonsite/gpu/tables.h"
#include "moonsite/levels/albedo_map.h"
#include "moonsite/photometry/hapke.h"
#include "moonsite/photometry/lights.h"
#include "moonsite/terrain/soil/grain.h"

namespace moonsite {

std::string params_glsl(const Config& config, const SiteFrame& frame, std::span<const Level> levels,
                        const ModelLayout& model) {
    std::string text = "// The constants of one site. SPDX-License-Identifier: MIT\n";
    const auto real = [&](std::string_view name, double value) {
        text += fmt::format("const float {} = {:#.9g};\n", name, value);
    };
    const auto whole = [&](std::string_view name, auto value) {
        text += fmt::format("const int {} = {};\n", name, value);
    };
    const auto flag = [&](std::string_view name, bool value) {
        text += fmt::format("const bool {} = {};\n", name, value);
    };
    const auto array = [&](std::string_view type, std::string_view name,
                           const std::vector<std::string>& items) {
        text += fmt::format("const {0} {1}[{2}] = {0}[](\n    {3});\n", type, name, items.size(),
                            fmt::join(items, ",\n    "));
    };

    const Hapke soil = hapke_set(config.light.hapke_set);
    text += fmt::format("\nconst bool SOIL_LEGENDRE = {};\n", soil.phase_function == PhaseFunction::legendre);
    real("SOIL_W", soil.w);
    real("SOIL_B", soil.b);
    real("SOIL_C", soil.c);
    real("SOIL_BS0", soil.bs0);
    real("SOIL_HS", soil.hs);
    real("SOIL_BC0", soil.bc0);
    real("SOIL_HC", soil.hc);
    real("SOIL_TAN_THETA", std::tan(radians(soil.theta_bar_deg)));
    real("SOIL_K", soil.k);
    real("SOIL_NORMAL_ALBEDO", normal_albedo(soil));
    real("SOIL_DIFFUSE_ALBEDO", diffuse_albedo(soil));
    text += fmt::format("const vec3 SOIL_COLOUR = vec3({:.3f});\n",
                        fmt::join(config.light.colour ? soil_colour : std::array{1.0, 1.0, 1.0}, ", "));
    flag("BOUNCES", config.light.bounce);
    flag("ECLIPSES", config.light.eclipses);
    flag("GLOBE_IS_MAPPED", config.globe.mapped);
    flag("SOLID_ROCKS", config.rocks.shape == RockForm::solid);
    flag("HAS_GRAIN", has_grain(config.relief));
    text += fmt::format("const uint GRAIN_SEED = {}u;\n", grain_seed(config));
    real("ROCK_ALBEDO_RATIO", config.rocks.albedo_ratio);
    real("ROCK_SURGE_RATIO", config.rocks.surge_ratio);
    real("ALBEDO_CODE_OF_ONE", albedo_code_of_one);

    text += "\n// Irradiance is relative to the Sun's at 1 AU; angles are in radians.\n";
    real("SUN_RADIUS", radians(sun_radius_deg));
    real("EARTH_RADIUS", earth_radius_m / earth_mean_distance_m);
    real("FULL_EARTH", earthshine(config.light.earth_albedo, 0, earth_mean_distance_m));
    real("EARTH_DISTANCE_M", earth_mean_distance_m);

    text += "\n// Heights are above the origin.\n";
    real("MOON_RADIUS_M", moon_radius_m);
    real("ORIGIN_RADIUS_M", moon_radius_m + frame.origin_height_m());
    real("LOWEST_M", model.lowest_m);
    real("HIGHEST_M", model.highest_m);
    whole("STEPS_PER_TEXEL", steps_per_texel);
    whole("STEPS_PER_BASE", steps_per_base);
    whole("MAX_TILE_BASE", max_tile_base);
    whole("ATLAS_HEIGHT", model.atlas_size.y);
    whole("ATLAS_SLOTS_ACROSS", model.atlas_size.x / tile_side);
    whole("TABLE_WIDTH", model.table_size.x);
    whole("TABLE_HEIGHT", model.table_size.y);
    whole("TABLE_PYRAMID", model.sections.at("pyramid"));
    whole("TABLE_PROPS", model.sections.at("props"));
    whole("TABLE_MATERIALS", model.sections.at("materials"));
    whole("PROP_COUNT", config.props.size());
    whole("TABLE_ROCKS", model.sections.at("rocks"));
    whole("MOST_ROCKS_PER_LEAF", most_rocks_per_leaf);
    const auto if_present = [&](const char* section) {
        return model.sections.contains(section) ? model.sections.at(section) : -1;
    };
    whole("TABLE_ALBEDO", if_present("albedo"));
    whole("TABLE_SPILL", if_present("spill"));
    whole("TABLE_STAMP", model.sections.at("stamp"));
    text += fmt::format("const uint MODEL_STAMP = {}u;\n", model.stamp);

    std::vector<std::string> lattices;
    std::vector<std::string> tiles;
    std::size_t first_tile = model.sections.at("tiles");
    std::size_t first_spilled = first_tile;  // Slots are numbered in the order of the tiles' entries.
    for (const Level& level : levels) {
        const auto spilled = std::ranges::find_if(
            level.tiles, [&](const Tile& tile) { return tile.slot.y * tile_side >= model.atlas_size.y; });
        if (first_spilled == first_tile) first_spilled += spilled - level.tiles.begin();
        lattices.push_back(fmt::format("vec3({:.1f}, {:.1f}, {:#.9g})", level.texels.x + 0.5,
                                       level.texels.y + 0.5, level.texel_m));
        tiles.push_back(fmt::format("ivec3({}, {}, {})", level.tile_range().width, level.tile_range().height,
                                    first_tile));
        first_tile += level.tiles.size();
    }
    whole("FIRST_SPILLED_TILE", first_spilled);
    text +=
        "\n// Finest first. The centre of a level's first texel, in texels, and the texel in metres;\n"
        "// its tiles across and up, and the table entry of the first.\n";
    whole("LEVEL_COUNT", levels.size());
    flag("LEVELS_DOUBLE", config.levels.rectangles.empty());
    array("vec3", "LEVEL_LATTICE", lattices);
    array("ivec3", "LEVEL_TILES", tiles);

    std::vector<std::string> tangents(levels.size(), "SOIL_TAN_THETA");
    if (config.light.resolved_roughness) {
        std::ranges::transform(model.roughness, tangents.begin(),
                               [](double t) { return fmt::format("{:.5f}", t); });
    }
    array("float", "LEVEL_TAN_THETA", tangents);
    return text + globe_glsl(config, frame, levels);
}

}  // namespace moonsite
