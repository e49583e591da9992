// Tiles are made when a ray first comes near them, so ground that is hidden or out of view costs nothing.
#pragma once

#include "moonsite/core/lru_cache.h"
#include "moonsite/tracer/block_pool.h"
#include "moonsite/tracer/ground_source.h"
#include "moonsite/tracer/tile.h"

namespace moonsite {

/// No ground is this far above the site's origin. The Moon's whole relief is 20 km.
inline constexpr double ceiling_m = 25e3;

/// Rays that only need a rough idea of distant ground use no coarser texel, since such tiles reach the globe.
inline constexpr float coarsest_rough_m = 2048;

/// A place on a level's lattice.
struct CellPoint {
    TileName tile;
    ivec2 cell;    ///< Within the tile.
    dvec2 within;  ///< The cell, from 0 to 1.
};

class TileReader;

/// Shared by all threads and kept from frame to frame. A tile depends on its name alone.
class TileCache {
public:
    /// A tile takes about 40 kB.
    TileCache(GroundSource source, std::size_t tiles);

    const GroundSource& source() const { return source_; }
    int last_level() const { return static_cast<int>(source_.levels.size()) - 1; }
    const Lattice& lattice(int level) const { return source_.levels[level]; }

    /// The coarsest level whose texel is no wider than `footprint_m`, or else the finest.
    int level_for(float footprint_m) const;

    /// The next level's share grows from 0 to 1 as the footprint doubles to that level's texel.
    float blend_per_m(int level) const {
        return level < last_level() ? 2 * static_cast<float>(lattice(level + 1).per_m) : 0;
    }

    float blend(int level, float footprint_m) const {
        return std::clamp(footprint_m * blend_per_m(level) - 1, 0.0F, 1.0F);
    }

    CellPoint locate(int level, dvec2 map) const {
        const Lattice& lattice = source_.levels[level];
        const dvec2 index = map * lattice.per_m - 0.5 - dvec2(lattice.corner);
        const ivec2 cell(floor_int(index.x), floor_int(index.y));
        return {
            {level, cell.x >> tile_bits, cell.y >> tile_bits}, cell & (tile_side - 1), index - dvec2(cell)};
    }

    /// Metres above the sphere, as a ray with that footprint would find it. The level must have the place.
    double height_m(dvec2 map, float footprint_m) const;

    /// For one thread to use until it lets go. Readers are kept, so most tiles are already at hand.
    std::shared_ptr<TileReader> lend_reader() const;

    /// Call it between frames, or the readers would keep tiles alive that the cache has let go.
    void drop_idle_readers() const;

private:
    friend class TileReader;

    /// The later parts are made on first use.
    struct Tile {
        Tile() {}  // NOLINT(*-equals-default): that would have all of it zeroed

        mutable std::once_flag geometry_made;
        mutable std::once_flag albedo_made;
        mutable std::optional<TileAlbedo> albedo;
        mutable std::optional<TileGeometry> geometry;
        std::optional<TileHeights> heights;  ///< Nothing if the level lacks this tile.
    };
    using TilePointer = std::shared_ptr<const Tile>;

    Window texels_of(const TileName& name) const;
    TilePointer get(const TileName& name) const;
    const TileGeometry* geometry_of(const TileName& name, const Tile& tile) const;
    const TileAlbedo* albedo_of(const TileName& name, const Tile& tile) const;

    GroundSource source_;
    mutable BlockPool pool_;
    mutable LruCache<TileName, TilePointer> tiles_;
    mutable std::mutex readers_mutex_;
    mutable std::vector<std::unique_ptr<TileReader>> idle_readers_;
};

/// One thread's way to the cache, which takes no lock for a tile that it has lately used. Each part is null
/// if the level lacks the tile, and stays valid until another tile of the same level is asked for.
class TileReader {
public:
    explicit TileReader(const TileCache& cache)
        : cache_(&cache), slots_(cache.source().levels.size() << 2 * slot_bits) {}

    const TileCache& cache() const { return *cache_; }

    const TileHeights* heights(const TileName& name) { return slot_of(name).heights; }

    const TileGeometry* geometry(const TileName& name) {
        Slot& slot = slot_of(name);
        if (slot.geometry == nullptr) slot.geometry = cache_->geometry_of(name, *slot.tile);
        return slot.geometry;
    }

    const TileAlbedo* albedo(const TileName& name) {
        Slot& slot = slot_of(name);
        if (slot.albedo == nullptr) slot.albedo = cache_->albedo_of(name, *slot.tile);
        return slot.albedo;
    }

    struct Highest {
        double ground_m;  ///< Above the sphere, in this level and the next.
        float detail_m;   ///< The most that this level adds to the next.
    };

    /// A bound on an area, from the nodes of 2^scale cells that it touches. The level must have all of it.
    Highest highest(int level, const Bounds& area, int scale);

private:
    struct Slot {
        TileName name{};
        TileCache::TilePointer tile{};
        const TileHeights* heights = nullptr;
        const TileGeometry* geometry = nullptr;
        const TileAlbedo* albedo = nullptr;
    };

    static constexpr int slot_bits = 3;  ///< Each level has 8 x 8 slots, which wrap round the map.

    Slot& slot_of(const TileName& name) {
        constexpr int mask = (1 << slot_bits) - 1;
        Slot& slot = slots_[(name.level << slot_bits | (name.y & mask)) << slot_bits | (name.x & mask)];
        if (slot.name != name) [[unlikely]]
            fill(slot, name);
        return slot;
    }

    void fill(Slot& slot, const TileName& name) const;

    const TileCache* cache_;
    std::vector<Slot> slots_;
};

}  // namespace moonsite
