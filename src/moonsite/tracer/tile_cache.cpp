#include "moonsite/tracer/tile_cache.h"

#include <bit>

namespace moonsite {

TileCache::TileCache(GroundSource source, std::size_t tiles) : source_(std::move(source)), tiles_(tiles) {}

int TileCache::level_for(float footprint_m) const {
    if (source_.detail == Detail::blended) {
        const auto exponent = [](float value) { return static_cast<int>(std::bit_cast<std::uint32_t>(value) >> 23U); };
        return std::clamp(exponent(footprint_m) - exponent(static_cast<float>(lattice(0).texel_m)), 0, last_level());
    }
    int level = 0;
    while (level < last_level() && static_cast<float>(lattice(level + 1).texel_m) <= footprint_m) ++level;
    return level;
}

double TileCache::height_m(dvec2 map, float footprint_m) const {
    const CellPoint at = locate(level_for(footprint_m), map);
    const TilePointer tile = get(at.tile);
    assert(tile->heights);
    return geometry_of(at.tile, *tile)->height_m(at.cell, at.within, blend(at.tile.level, footprint_m));
}

Window TileCache::texels_of(const TileName& name) const {
    const ivec2 first = lattice(name.level).corner + ivec2(name.x, name.y) * tile_side;
    return {first.x, first.y, tile_side, tile_side};
}

TileCache::TilePointer TileCache::get(const TileName& name) const {
    return *tiles_.get(name, [&] {
        const Window cells = texels_of(name);
        const std::optional<Sample> sample =
            source_.heights(name.level, {cells.x - 1, cells.y - 1, TileHeights::side, TileHeights::side});
        const auto tile = std::make_shared<Tile>();
        if (sample) tile->heights = std::make_unique<TileHeights>(*sample);
        return TilePointer(tile);
    });
}

const TileGeometry* TileCache::geometry_of(const TileName& name, const Tile& tile) const {
    if (!tile.heights) return nullptr;
    std::call_once(tile.geometry_made, [&] {
        const TilePointer parent = blend_per_m(name.level) > 0 ? get({name.level + 1, name.x >> 1, name.y >> 1}) : nullptr;
        tile.geometry = std::make_unique<TileGeometry>(name, *tile.heights, parent ? parent->heights.get() : nullptr);
    });
    return tile.geometry.get();
}

const TileAlbedo* TileCache::albedo_of(const TileName& name, const Tile& tile) const {
    if (!tile.heights) return nullptr;
    std::call_once(tile.albedo_made, [&] { tile.albedo = std::make_unique<TileAlbedo>(source_.albedo(name.level, texels_of(name))); });
    return tile.albedo.get();
}

}  // namespace moonsite
