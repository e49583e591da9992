#include "moonsite/levels/bake.h"

#include <map>
#include <mutex>
#include <ranges>

#include "moonsite/core/parallel.h"
#include "moonsite/core/progress.h"
#include "moonsite/levels/quantise.h"

namespace moonsite {
namespace {

/// Calls `visit(i, j)` for each tile in `window` that the level has.
template <class Visit>
void for_each_tile(const Level& level, const Window& window, Visit visit) {
    const ivec2 first = level.tile_of(window.x, window.y);
    for_each_texel({first.x, first.y, window.width / tile_side, window.height / tile_side},
                   [&](int i, int j) {
                       if (level.has_tile(i, j)) visit(i, j);
                   });
}

void clear_unused_slots(Atlas& atlas) {
    Raster<bool> used({0, 0, atlas.image.width / tile_side, atlas.image.height / tile_side}, false);
    for (const Level& level : atlas.levels) {
        for (const Tile& tile : level.tiles) {
            if (tile.present()) used.at(tile.slot.x, tile.slot.y) = true;
        }
    }
    for_each_texel(used.window(), [&](int i, int j) {
        if (used.at(i, j)) return;
        for (int y = 0; y < tile_side; ++y)
            std::fill_n(atlas.image.pixel(i * tile_side, j * tile_side + y), 3 * tile_side, 0);
    });
}

/// Any thread may add to it. A rock is the same in every level and chunk that has it.
class SolidCollector {
public:
    void add(std::span<const SolidRock> solids) {
        const std::scoped_lock lock(mutex_);
        for (const SolidRock& solid : solids) by_id_.try_emplace(solid.rock.id, solid);
    }

    std::vector<SolidRock> all() const {
        const auto solids = std::views::values(by_id_);
        return {solids.begin(), solids.end()};
    }

private:
    std::mutex mutex_;
    std::map<std::uint64_t, SolidRock> by_id_;
};

}  // namespace

std::vector<SolidRock> solids_of(const Terrain& terrain, const Atlas& atlas) {
    if (atlas.solids) return *atlas.solids;
    if (!terrain.rocks().are_solid()) return {};
    SolidCollector solids;
    for (const Level& level : atlas.levels) {
        const std::vector<Window> chunks = level_chunks(level);
        parallel_for_each(chunks, [&](const Window& chunk) {
            solids.add(terrain.sample(level.grid(), chunk, {.solids = true, .grain = false}).solids);
        });
    }
    return solids.all();
}

std::vector<Window> level_chunks(const Level& level) {
    std::vector<Window> chunks = level.texels.split(Terrain::good_side);
    std::erase_if(chunks, [&](const Window& chunk) {
        bool any = false;
        for_each_tile(level, chunk, [&](int, int) { any = true; });
        return !any;
    });
    // Sweeping along the longer side keeps the blocks that neighbours share in the cache.
    if (level.texels.width > level.texels.height)
        std::ranges::sort(chunks, {}, [](const Window& w) { return std::pair(w.x, w.y); });
    return chunks;
}

Sample sample_level(const Terrain& terrain, const Atlas& atlas, std::size_t index, const Window& window) {
    const Level& level = atlas.levels[index];
    Sample sample = terrain.sample(level.grid(), window,
                                   {.ground = true, .rock_height = true, .solids = true, .grain = false});
    for (const SolidRock& solid : sample.solids) {
        for_each_texel(level.grid().covering(solid.area()).clipped(window), [&](int x, int y) {
            constexpr float mark_m = 1e-9F;
            sample.rock_height.at(x, y) = std::min(sample.rock_height.at(x, y), mark_m);
        });
    }
    if (index + 1 == atlas.levels.size()) return sample;

    const Level& next = atlas.levels[index + 1];
    const double origin_m = terrain.frame().origin_height_m();
    const int blend_texels = ceil_int(level.blend_m / level.texel_m);
    for_each_tile(level, window, [&](int i, int j) {
        const Window tile = level.tile_texels(i, j);
        if (level.has_all(tile.grown(1))) return;
        const Edge edge(level, {tile.x, tile.y});
        const Grid coarse = next.grid();
        Raster<double> beneath(coarse.covering(level.grid().bounds(tile)).grown(1));
        for_each_texel(beneath.window(),
                       [&](int x, int y) { beneath.at(x, y) = origin_m + atlas.height_m(next, x, y); });
        for (const Window& part : tile.split(16)) {
            if (level.has_all(part.grown(blend_texels))) continue;
            for_each_texel(part, [&](int x, int y) {
                const double weight = edge.weight(x, y, next.texel_m);
                const double other = bilinear(coarse.index(level.grid().centre(x, y)),
                                              [&](int u, int v) { return beneath.at(u, v); });
                sample.ground.at(x, y) += (1 - weight) * (other - sample.ground.at(x, y));
                sample.rock_height.at(x, y) *= static_cast<float>(weight);
            });
        }
    });
    return sample;
}

Atlas bake_atlas(const Terrain& terrain, const Layout& layout) {
    Atlas atlas{layout.levels, Image(layout.atlas_size.x, layout.atlas_size.y, 3)};
    std::size_t total = 0;
    for (const Level& level : atlas.levels) total += level_chunks(level).size();
    Progress progress("levels", total);
    SolidCollector solids;

    // Coarse to fine, since each fades into the one before.
    for (std::size_t index = atlas.levels.size(); index-- > 0;) {
        Level& level = atlas.levels[index];
        const std::vector<Window> chunks = level_chunks(level);
        parallel_for_each(chunks, [&](const Window& chunk) {
            const Sample sample = sample_level(terrain, atlas, index, chunk);
            for_each_tile(level, chunk, [&](int i, int j) {
                quantise(sample, level.tile_texels(i, j), terrain.frame().origin_height_m(), level.step_m(),
                         level.tile(i, j), atlas.image);
            });
            solids.add(sample.solids);
            progress.advance();
        });
    }
    clear_unused_slots(atlas);
    atlas.solids = solids.all();
    return atlas;
}

}  // namespace moonsite
