#include "moonsite/tracer/tile_cache.h"

#include <bit>

namespace moonsite {

TileCache::TileCache(GroundSource source, std::size_t tiles)
    : source_(std::move(source)), pool_(sizeof(Tile)), tiles_(tiles) {}

int TileCache::level_for(float footprint_m) const {
    if (source_.detail == Detail::blended) {
        const auto exponent = [](float value) {
            return static_cast<int>(std::bit_cast<std::uint32_t>(value) >> 23U);
        };
        return std::clamp(exponent(footprint_m) - exponent(static_cast<float>(lattice(0).texel_m)), 0,
                          last_level());
    }
    int level = 0;
    while (level < last_level() && static_cast<float>(lattice(level + 1).texel_m) <= footprint_m) ++level;
    return level;
}

double TileCache::height_m(dvec2 map, float footprint_m) const {
    const CellPoint at = locate(level_for(footprint_m), map);
    const TilePointer tile = get(at.tile);
    assert(tile->heights);
    double height_m =
        geometry_of(at.tile, *tile)->height_m(at.cell, at.within, blend(at.tile.level, footprint_m));
    for (const SolidRock& rock : tile->heights->rocks) height_m = std::max(height_m, top_at(rock, map));
    return height_m;
}

std::shared_ptr<TileReader> TileCache::lend_reader() const {
    const std::scoped_lock lock(readers_mutex_);
    if (idle_readers_.empty()) idle_readers_.push_back(std::make_unique<TileReader>(*this));
    TileReader* reader = idle_readers_.back().release();
    idle_readers_.pop_back();
    return {reader, [this](TileReader* returned) {
                const std::scoped_lock returning(readers_mutex_);
                idle_readers_.emplace_back(returned);
            }};
}

void TileCache::drop_idle_readers() const {
    const std::scoped_lock lock(readers_mutex_);
    idle_readers_.clear();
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
        const std::shared_ptr<Tile> tile(new (pool_.take()) Tile, [this](Tile* block) {
            std::destroy_at(block);
            pool_.give_back(block);
        });
        if (sample) tile->heights.emplace(*sample);
        return TilePointer(tile);
    });
}

const TileGeometry* TileCache::geometry_of(const TileName& name, const Tile& tile) const {
    if (!tile.heights) return nullptr;
    std::call_once(tile.geometry_made, [&] {
        const TilePointer parent = source_.detail == Detail::blended && name.level < last_level()
                                       ? get({name.level + 1, name.x >> 1, name.y >> 1})
                                       : nullptr;
        tile.geometry.emplace(name, *tile.heights, parent ? &*parent->heights : nullptr,
                              lattice(name.level).texel_m);
    });
    return &*tile.geometry;
}

const TileAlbedo* TileCache::albedo_of(const TileName& name, const Tile& tile) const {
    if (!tile.heights) return nullptr;
    std::call_once(tile.albedo_made,
                   [&] { tile.albedo.emplace(source_.albedo(name.level, texels_of(name))); });
    return &*tile.albedo;
}

void TileReader::fill(Slot& slot, const TileName& name) const {
    slot = {name, cache_->get(name)};
    if (slot.tile->heights) slot.heights = &*slot.tile->heights;
}

TileReader::Highest TileReader::highest(int level, const Bounds& area, int scale) {
    const CellPoint low = cache_->locate(level, area.min);
    const CellPoint high = cache_->locate(level, area.max);
    Highest most{-HUGE_VAL, 0};
    for (int y = low.tile.y; y <= high.tile.y; ++y) {
        for (int x = low.tile.x; x <= high.tile.x; ++x) {
            const Window cells =
                Window::between(x == low.tile.x ? low.cell.x : 0, y == low.tile.y ? low.cell.y : 0,
                                x == high.tile.x ? high.cell.x + 1 : tile_side,
                                y == high.tile.y ? high.cell.y + 1 : tile_side);
            const TileGeometry& tile = *geometry({level, x, y});
            most = {std::max(most.ground_m, tile.highest_m(cells, scale)),
                    std::max(most.detail_m, tile.detail_m)};
            if (tile.rocks_top_m <= most.ground_m) continue;
            for (const SolidRock& rock : tile.rocks) {
                if (rock.touches(area)) most.ground_m = std::max(most.ground_m, rock.bounds.max.z);
            }
        }
    }
    return most;
}

}  // namespace moonsite
