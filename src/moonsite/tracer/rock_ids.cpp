#include "moonsite/tracer/rock_ids.h"

#include "moonsite/terrain/features/catalogue.h"

namespace moonsite {

RockRows::RockRows(const Site& site, const Atlas& atlas) : atlas_(&atlas), terrain_(site.terrain()) {
    int row = 0;
    for (const CatalogueRow& rock : read_catalogue(site.file("rocks.csv"), FeatureKind::rocks))
        rows_[rock.id] = ++row;
}

int RockRows::at(dvec2 map) {
    const auto level = std::ranges::find_if(atlas_->levels, [&](const Level& l) { return l.contains(map); });
    if (level == atlas_->levels.end()) return 0;
    const ivec2 texel = glm::floor(map / level->texel_m);
    if (!atlas_->is_rock(*level, texel.x, texel.y)) return 0;

    constexpr std::size_t most_tiles = 2048;
    if (tiles_.size() > most_tiles) tiles_.clear();
    const ivec2 tile = level->tile_of(texel.x, texel.y);
    Raster<std::uint64_t>& ids = tiles_[{&*level, tile.x, tile.y}];
    if (ids.empty())
        ids = terrain_.sample(level->grid(), level->tile_texels(tile.x, tile.y), {.rock_id = true}).rock_id;
    const auto row = rows_.find(ids.at(texel.x, texel.y));
    return row == rows_.end() ? 0 : row->second;
}

}  // namespace moonsite
