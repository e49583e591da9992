#include "moonsite/site/manifest.h"

#include "moonsite/config/config.h"
#include "moonsite/core/error.h"
#include "moonsite/core/image.h"
#include "moonsite/core/json.h"

namespace moonsite {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(DemRecord, name, hash, footprint_m)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Stance, origin, axes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PropRecord, stance, size_m, viewpoints)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Skyline, elevations_deg)

namespace {

void require(bool condition, const char* what) {
    if (!condition) throw std::domain_error(what);
}

}  // namespace

// NOLINTBEGIN(misc-use-internal-linkage): the JSON library finds these by argument-dependent lookup
void to_json(Json& json, const Level& level) {
    std::vector<int> tiles;
    for_each_texel(level.tile_range(), [&](int i, int j) {
        const Tile& tile = level.tile(i, j);
        if (tile.present())
            tiles.insert(tiles.end(), {i, j, tile.slot.x, tile.slot.y, tile.base, tile.shift});
    });
    json = {{"texel_m", level.texel_m},
            {"texels", level.texels},
            {"blend_m", level.blend_m},
            {"step_m", level.step_m()},
            {"tiles", tiles}};
}

void from_json(const Json& json, Level& level) {
    json.at("texel_m").get_to(level.texel_m);
    json.at("texels").get_to(level.texels);
    json.at("blend_m").get_to(level.blend_m);
    const Window range = level.tile_range();
    const dvec2 corner(level.texels.x, level.texels.y);
    require(level.texel_m > 1e-3 && !range.empty() && static_cast<double>(range.width) * range.height < 1e7 &&
                level.texels.width % tile_side == 0 && level.texels.height % tile_side == 0 &&
                (glm::length(corner) + glm::length(dvec2(range.width, range.height)) * tile_side) *
                        level.texel_m <
                    5 * max_reach_m,
            "a level has an impossible extent");
    level.tiles.resize(static_cast<std::size_t>(range.width) * range.height);
    const auto tiles = json.at("tiles").get<std::vector<int>>();
    require(!tiles.empty() && tiles.size() % 6 == 0, "a list of tiles is cut short");
    for (const int* v = tiles.data(); v != tiles.data() + tiles.size(); v += 6) {
        require(range.contains(v[0], v[1]) && v[2] >= 0 && v[3] >= 0 && v[4] > -max_tile_base &&
                    v[4] < max_tile_base && v[5] >= 0 && v[5] <= max_tile_shift,
                "a tile is out of range");
        level.tile(v[0], v[1]) = {{v[2], v[3]}, v[4], v[5]};
    }
}
// NOLINTEND(misc-use-internal-linkage)

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(ModelLayout, version, atlas_size, table_size, sections,
                                                lowest_m, highest_m, roughness, stamp)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Manifest, format, terrain, origin_height_m, atlas_size, model, levels,
                                   dems, props, skyline, near_rock, files)

namespace {

constexpr std::string_view seal_start = ",\n \"self_hash\": ";

/// Closes a manifest's text with the hash of all that comes before.
std::string sealed(const std::string& text) {
    return fmt::format("{}{}\"{}\"\n}}\n", text, seal_start, hash_of({bytes_of(text)}));
}

void validate(const Manifest& manifest) {
    require(!manifest.levels.empty() && manifest.skyline.elevations_deg.size() == 360,
            "levels or skyline are missing");
    const Window slots{0, 0, manifest.atlas_size.x / tile_side, manifest.atlas_size.y / tile_side};
    const Level* finer = nullptr;
    for (const Level& level : manifest.levels) {
        for (const Tile& tile : level.tiles)
            require(!tile.present() || slots.contains(tile.slot.x, tile.slot.y),
                    "a tile is outside the atlas");
        if (finer) {
            require(level.texel_m > finer->texel_m && finer->blend_m > level.texel_m,
                    "levels are out of order");
            for (const Window& tile : finer->texels.split(tile_side)) {
                require(!finer->has_texel(tile.x, tile.y) ||
                            level.has_all(level.grid().covering(finer->grid().bounds(tile)).grown(1)),
                        "levels do not nest");
            }
        }
        finer = &level;
    }
    if (const ModelLayout& model = manifest.model; model.version == model_version) {
        for (const char* section : {"stamp", "pyramid", "tiles", "rocks", "props", "materials"})
            require(model.sections.contains(section), "a section of the tables is missing");
        require(model.roughness.empty() || model.roughness.size() == manifest.levels.size(),
                "the levels' roughness is cut short");
    }
    for (const PropRecord& prop : manifest.props)
        require(!prop.viewpoints.empty(), "a prop has no viewpoints");
    for (const auto& [name, hash] : manifest.files)
        require(name.find('/') == std::string::npos, "a file is outside the folder");
}

}  // namespace

std::string manifest_json(const Manifest& manifest) {
    Json json = manifest;
    json["tables"] = manifest.model.sections;  // where docs/formats.md tells readers of site.glb to look
    std::string text;
    for (const auto& [key, value] : json.items())
        text += fmt::format("{}\n \"{}\": {}", text.empty() ? "{" : ",", key, json_text(value));
    return sealed(text);
}

bool is_manifest_edited(const fs::path& path) {
    const std::string text = read_text(path);
    const std::size_t seal = text.rfind(seal_start);
    if (seal != std::string::npos) return text != sealed(text.substr(0, seal));
    return Json::parse(text, nullptr, false).contains("self_hash");
}

Manifest read_manifest(const fs::path& path) {
    const MappedFile file(path);
    const auto damaged = [&](const std::exception& error) {
        return InputError("{} is damaged: {}", path.string(), error.what());
    };
    try {
        const Json json = Json::parse(file.text());
        if (const int format = json.at("format"); format > site_format) {
            throw InputError("{} has format {}, and this Moonsite reads up to {}; use a newer one",
                             path.string(), format, site_format);
        }
        auto manifest = migrated_manifest(json).get<Manifest>();
        validate(manifest);
        return manifest;
    } catch (const Json::exception& error) {
        throw damaged(error);
    } catch (const std::domain_error& error) {
        throw damaged(error);
    }
}

}  // namespace moonsite
