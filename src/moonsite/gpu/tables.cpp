#include "moonsite/gpu/tables.h"

#include <utility>

#include "moonsite/core/error.h"
#include "moonsite/core/parallel.h"
#include "moonsite/gpu/prop_tables.h"
#include "moonsite/gpu/rock_tables.h"
#include "moonsite/io/files.h"
#include "moonsite/levels/albedo_map.h"
#include "moonsite/levels/bake.h"
#include "moonsite/levels/pyramid.h"

namespace moonsite {
namespace {

constexpr int nodes_per_tile = std::tuple_size_v<decltype(TilePyramid::nodes)>;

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
                const int slot = atlas.slot_number(level.tile(tile.x, tile.y));
                std::uint8_t* code = image.pixel(first_entry + slot * square(albedo_cells), 0);
                for_each_texel(texels.coarsened(albedo_spacing), [&](int i, int j) {
                    for (const float value :
                         {albedo.at(i, j), albedo.at(i + 1, j), albedo.at(i, j + 1), albedo.at(i + 1, j + 1)})
                        *code++ = static_cast<std::uint8_t>(round_int(value * albedo_code_of_one));
                });
            }
        });
    }
}

void put_words(Image& image, int entry, std::span<const std::uint32_t> words) {
    for (const std::uint32_t word : words)
        put(image, entry++, static_cast<int>(word >> 16U), static_cast<int>(word & 0xffffU));
}

/// For each slot, the entry at which its lists start; each rock; and then the lists, which name rocks by
/// their entries. Leaves under the same rocks share a list, so that a ray tries them once.
class RockTables {
public:
    RockTables(const Atlas& atlas, std::span<const SolidRock> solids, std::span<const SolidOverLeaf> leaves,
               const SiteFrame& frame, int first_entry)
        : leaves_(leaves), offsets_(leaves.size()), words_(solids.empty() ? 0 : atlas.slot_count()) {
        const std::size_t first_rock = first_entry + words_.size();
        for (const SolidRock& solid : solids)
            std::ranges::copy(rock_entries(solid, frame), std::back_inserter(words_));

        std::map<std::vector<std::uint32_t>, int> offsets_in_slot;
        std::vector<std::uint32_t> list;
        for (std::size_t first = 0, end = 0; first < leaves.size(); first = end) {
            const SolidOverLeaf& head = leaves[first];
            if (first == 0 || leaves[first - 1].slot != head.slot) {
                words_[head.slot] = first_entry + words_.size();
                offsets_in_slot.clear();
            }
            list.clear();
            for (; end < leaves.size() && leaves[end].slot == head.slot && leaves[end].leaf == head.leaf;
                 ++end)
                list.push_back(first_rock + std::tuple_size_v<RockEntries> * leaves[end].solid);
            list.resize(std::min<std::size_t>(list.size(), most_rocks_per_leaf));
            list.back() |= last_in_list;

            // Offsets count from 1, so that no list is named 0.
            const auto offset = static_cast<int>(first_entry + words_.size() - words_[head.slot] + 1);
            const auto [known, is_new] = offsets_in_slot.try_emplace(list, offset);
            if (is_new) words_.insert(words_.end(), list.begin(), list.end());
            std::ranges::fill(std::span(offsets_).subspan(first, end - first), known->second);
        }
    }

    std::span<const std::uint32_t> words() const { return words_; }

    /// Of the list over each node of a slot; 0 for none.
    std::array<int, nodes_per_tile> offsets(int slot) const {
        std::array<int, nodes_per_tile> result{};
        for (const SolidOverLeaf& leaf : in_slot(leaves_, slot))
            result[leaf.leaf] = offsets_[&leaf - leaves_.data()];
        return result;
    }

private:
    static constexpr std::uint32_t last_in_list = 1U << 31U;

    std::span<const SolidOverLeaf> leaves_;
    std::vector<int> offsets_;  ///< For each of `leaves_`.
    std::vector<std::uint32_t> words_;
};

/// A node's top is even, unless it is a leaf under rocks, whose list then takes the place of its cells' bits.
void put_nodes(const Tile& tile, const TilePyramid& pyramid, std::span<const int> rock_lists, int entry,
               Image& image) {
    constexpr int unbounded = 65534;
    constexpr int covered_bit = 1 << 15;
    for (std::size_t i = 0; i < nodes_per_tile; ++i) {
        const Node& node = pyramid.nodes[i];
        const int code = (node.top - tile.steps(0) + (1 << tile.shift) - 1) >> tile.shift;
        const int even = std::min(code + (code & 1), unbounded);
        if (rock_lists[i] == 0) {
            put(image, entry++, even, node.finer);
        } else {
            put(image, entry++, even + 1,
                rock_lists[i] + (node.finer == TilePyramid::all_finer ? covered_bit : 0));
        }
    }
}

void put_spill(const Image& atlas, int first_row, int first_entry, Image& image) {
    parallel_for(atlas.height - first_row, [&](std::size_t row) {
        const int y = static_cast<int>(row);
        for (int x = 0; x < atlas.width; ++x)
            std::copy_n(atlas.pixel(x, first_row + y), 3, image.pixel(first_entry + y * atlas.width + x, 0));
    });
}

Image blank_tables(int entries) {
    constexpr int usual_width = 4096;
    const int width = entries <= usual_width * max_image_side ? usual_width : max_image_side;
    Image image(width, ceil_div(entries, width), 4);
    std::ranges::fill(image.bytes.span(), 0);
    return image;
}

}  // namespace

Tables build_tables(const Terrain& terrain, const Atlas& atlas, std::span<const Prop> props, int atlas_rows) {
    const std::vector<SolidRock> solids = solids_of(terrain, atlas);
    const std::vector<SolidOverLeaf> leaves =
        solids_over_leaves(atlas, solids, terrain.frame().origin_height_m());
    const Pyramid pyramid = build_pyramid(atlas, leaves);

    // Lay out the sections. The props come early, for their links have few bits.
    Tables tables;
    std::size_t entries = 0;
    const auto add_section = [&](const char* name, std::size_t size) {
        if (entries + size > square(std::size_t{max_image_side})) {
            throw InputError(
                "the levels, rocks and props are more than the site's tables can hold; lower levels.quality");
        }
        return tables.sections[name] = static_cast<int>(std::exchange(entries, entries + size));
    };
    const int stamp_entry = add_section("stamp", 1);
    const PropTables hardware = prop_tables(props, static_cast<int>(entries), most_prop_entries - 1);
    tables.sections["materials"] = hardware.materials;
    const int first_prop = add_section("props", hardware.entries.size());
    const int first_node = add_section("pyramid", std::size_t{nodes_per_tile} * atlas.slot_count());
    std::vector<int> first_tiles{static_cast<int>(entries)};
    for (const Level& level : atlas.levels)
        first_tiles.push_back(first_tiles.back() + static_cast<int>(level.tiles.size()));
    add_section("tiles", first_tiles.back() - first_tiles.front());
    const RockTables rocks(atlas, solids, leaves, terrain.frame(), static_cast<int>(entries));
    const int first_rock = add_section("rocks", rocks.words().size());
    const bool has_albedo = terrain.config().albedo.varies();
    if (has_albedo) add_section("albedo", square(std::size_t{albedo_cells}) * atlas.slot_count());
    const bool spills = atlas.image.height > atlas_rows;
    if (spills)
        add_section("spill", static_cast<std::size_t>(atlas.image.height - atlas_rows) * atlas.image.width);

    // Fill them.
    Image& image = tables.image = blank_tables(static_cast<int>(entries));
    put_words(image, first_prop, hardware.entries);
    put_words(image, first_rock, rocks.words());
    if (has_albedo) put_albedo(terrain, atlas, tables.sections["albedo"], image);
    if (spills) put_spill(atlas.image, atlas_rows, tables.sections["spill"], image);
    parallel_for(atlas.levels.size(), [&](std::size_t index) {
        int entry = first_tiles[index];
        for (const Tile& tile : atlas.levels[index].tiles) {
            if (tile.present()) {
                const int slot = atlas.slot_number(tile);
                const int row =
                    tile.slot.y - (tile.slot.y * tile_side < atlas_rows ? 0 : atlas_rows / tile_side);
                put(image, entry, tile.slot.x * 256 + row, (tile.base + max_tile_base) * 4 + tile.shift);
                put_nodes(tile, pyramid.of(tile), rocks.offsets(slot), first_node + slot * nodes_per_tile,
                          image);
            }
            ++entry;
        }
    });
    constexpr int stamp_digits = 8;
    tables.stamp = std::stoul(hash_of({image.bytes.span()}).substr(0, stamp_digits), nullptr, 16);
    put_words(image, stamp_entry, {&tables.stamp, 1});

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
