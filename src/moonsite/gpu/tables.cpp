#include "moonsite/gpu/tables.h"

#include "moonsite/core/parallel.h"
#include "moonsite/levels/albedo_map.h"

#include "moonsite/gpu/prop_tables.h"
#include "moonsite/levels/pyramid.h"

namespace moonsite {
namespace {

/// Two 16-bit fields, high bytes first.
void put(Image& image, int entry, int first, int second) {
    std::uint8_t* pixel = image.pixel(entry, 0);
    for (const int field : {first, second}) {
        *pixel++ = static_cast<std::uint8_t>(field / 256);
        *pixel++ = static_cast<std::uint8_t>(field % 256);
    }
}

/// For each cell of each tile, the codes at its four corners.
void put_albedo(const Terrain& terrain, const Atlas& atlas, int first_entry, Image& image) {
    for (std::size_t index = 0; index < atlas.levels.size(); ++index) {
        const Level& level = atlas.levels[index];
        const std::vector<Window> chunks = level.texels.split(8 * tile_side);
        parallel_for_each(chunks, [&](const Window& chunk) {
            std::vector<Window> tiles = chunk.split(tile_side);
            std::erase_if(tiles, [&](const Window& tile) { return !level.has_texel(tile.x, tile.y); });
            if (tiles.empty()) return;
            const Raster<float> albedo = level_albedo(terrain, atlas.levels, index, chunk);
            for (const Window& texels : tiles) {
                const ivec2 tile = level.tile_of(texels.x, texels.y);
                const ivec2 slot = level.tile(tile.x, tile.y).slot;
                std::uint8_t* code = image.pixel(
                    first_entry + (slot.y * (atlas.image.width / tile_side) + slot.x) * square(albedo_cells),
                    0);
                for_each_texel(texels.coarsened(albedo_spacing), [&](int i, int j) {
                    for (const float value :
                         {albedo.at(i, j), albedo.at(i + 1, j), albedo.at(i, j + 1), albedo.at(i + 1, j + 1)})
                        *code++ = static_cast<std::uint8_t>(round_int(value * albedo_code_of_one));
                });
            }
        });
    }
}

}  // namespace

Tables build_tables(const Terrain& terrain, const Atlas& atlas, std::span<const Prop> props) {
    const Pyramid pyramid = build_pyramid(atlas);
    constexpr int nodes_per_tile = std::tuple_size_v<decltype(TilePyramid::nodes)>;
    Tables tables;
    tables.sections["pyramid"] = 0;
    int entries = static_cast<int>(pyramid.tiles.size()) * nodes_per_tile;
    tables.sections["tiles"] = entries;
    for (const Level& level : atlas.levels) {
        tables.level_tiles.push_back(entries);
        entries += static_cast<int>(level.tiles.size());
    }
    if (terrain.config().albedo.varies()) {
        tables.sections["albedo"] = entries;
        entries += static_cast<int>(pyramid.tiles.size()) * square(albedo_cells);
    }
    const PropTables hardware = prop_tables(props, entries, table_width * max_image_side - entries);
    tables.sections["props"] = entries;
    tables.sections["materials"] = hardware.materials;
    tables.image =
        Image(table_width, ceil_div(entries + static_cast<int>(hardware.entries.size()), table_width), 4);
    std::ranges::fill(tables.image.bytes.span(), 0);
    for (const std::uint32_t word : hardware.entries)
        put(tables.image, entries++, static_cast<int>(word >> 16U), static_cast<int>(word & 0xffffU));
    if (tables.sections.contains("albedo"))
        put_albedo(terrain, atlas, tables.sections["albedo"], tables.image);

    parallel_for(atlas.levels.size(), [&](std::size_t index) {
        int entry = tables.level_tiles[index];
        for (const Tile& tile : atlas.levels[index].tiles) {
            if (tile.present()) {
                put(tables.image, entry, tile.slot.x * 256 + tile.slot.y,
                    (tile.base + max_tile_base) * 4 + tile.shift);
                int node_entry = (tile.slot.y * pyramid.slots_across + tile.slot.x) * nodes_per_tile;
                for (const Node& node : pyramid.of(tile).nodes) {
                    const int code = (node.top - tile.steps(0) + (1 << tile.shift) - 1) >> tile.shift;
                    put(tables.image, node_entry++, std::min(code, 65535), node.finer);
                }
            }
            ++entry;
        }
    });

    for (const Level& level : atlas.levels) {
        for (const Tile& tile : level.tiles) {
            if (!tile.present()) continue;
            tables.lowest_m = std::min(tables.lowest_m, tile.steps(0) * level.step_m());
            tables.highest_m = std::max(tables.highest_m, pyramid.of(tile).nodes.back().top * level.step_m());
        }
    }
    return tables;
}

}  // namespace moonsite
