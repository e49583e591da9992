#include "moonsite/verify/statistics/cores.h"

#include "moonsite/core/parallel.h"
#include "moonsite/levels/bake.h"

namespace moonsite {
namespace {

std::vector<Window> core_windows(const Level& level, const std::vector<dvec2>& waypoints, std::size_t most) {
    const int margin = ceil_int(level.blend_m / level.texel_m);
    std::vector<dvec2> centres{level.bounds().centre()};
    constexpr int stops = 16;
    for (std::size_t leg = 0; leg < waypoints.size(); ++leg) {
        const dvec2 next = waypoints[std::min(leg + 1, waypoints.size() - 1)];
        for (int i = 0; i < stops; ++i)
            centres.push_back(glm::mix(waypoints[leg], next, static_cast<double>(i) / stops));
    }
    std::vector<Window> windows;
    for (const int side : {1024, 960, 768, 640, 512, 384, 256, 128}) {
        for (const dvec2 centre : centres) {
            const Window window{round_int(centre.x / level.texel_m) - side / 2,
                                round_int(centre.y / level.texel_m) - side / 2, side, side};
            const bool apart = std::ranges::all_of(
                windows, [&](const Window& other) { return other.clipped(window).empty(); });
            if (windows.size() < most && apart && level.has_all(window.grown(margin)))
                windows.push_back(window);
        }
        if (!windows.empty()) break;
    }
    return windows;
}

}  // namespace

std::vector<Core> cut_cores(const Terrain& terrain, const Atlas& atlas) {
    Config plain = terrain.config();
    plain.craters.law = CraterLaw::power;
    plain.craters.equilibrium = 0;
    plain.relief.creep = 0;
    plain.relief.patchiness = 0;
    plain.globe.through_site = false;
    plain.features = {};
    const Terrain bare(plain);
    constexpr Channels relief_alone{.ground = true, .grain = false, .fillets = false};

    std::vector<Core> cores;
    for (auto level = atlas.levels.rbegin(); level != atlas.levels.rend(); ++level) {
        const std::size_t most = &*level == atlas.levels.data() ? 3 : 1;
        for (const Window& window : core_windows(*level, plain.rover.waypoints_m, most)) {
            Core& core = cores.emplace_back(
                Core{&*level, Raster<float>(window), Raster<float>(window), Raster<float>(window)});
            const Window corner{window.x, window.y, 1, 1};
            const double atlas_datum = atlas.height_m(*level, corner.x, corner.y);
            const double full_datum = atlas_datum + terrain.frame().origin_height_m();
            const double bare_datum =
                bare.sample(level->grid(), corner, relief_alone).ground.at(corner.x, corner.y);
            const auto index = static_cast<std::size_t>(&*level - atlas.levels.data());
            std::vector<Window> chunks = level_chunks(*level);
            std::erase_if(chunks, [&](const Window& chunk) { return chunk.clipped(window).empty(); });
            parallel_for_each(chunks, [&](const Window& chunk) {
                const Window piece = chunk.clipped(window);
                const Sample full = sample_level(terrain, atlas, index, chunk);
                const Sample relief = bare.sample(level->grid(), piece, relief_alone);
                const Raster<double> stored = atlas.heights_m(*level, piece);
                for_each_texel(piece, [&](int x, int y) {
                    const double height = stored.at(x, y) - atlas_datum;
                    const double smooth = relief.ground.at(x, y) - bare_datum;
                    core.heights.at(x, y) = static_cast<float>(height);
                    core.relief.at(x, y) =
                        static_cast<float>(height - (full.height(x, y) - full_datum - smooth));
                    core.features.at(x, y) = static_cast<float>(height - smooth);
                });
            });
        }
    }
    return cores;
}

}  // namespace moonsite
