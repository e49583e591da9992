#include "moonsite/site/catalogues.h"

#include "moonsite/core/parallel.h"

namespace moonsite {

const char* catalogue_name(FeatureKind kind) {
    return kind == FeatureKind::craters ? "craters.csv" : "rocks.csv";
}

double resolved_diameter_m(FeatureKind kind, const Level& level) {
    return (kind == FeatureKind::craters ? 4 : Rocks::least_texels) * level.texel_m;
}

std::vector<std::string> site_catalogue(const Terrain& terrain, const std::vector<Level>& levels,
                                        FeatureKind kind) {
    std::vector<std::pair<std::size_t, Window>> jobs;
    for (std::size_t index = 0; index < levels.size(); ++index) {
        for (const Window& piece : levels[index].texels.split(16 * tile_side))
            jobs.emplace_back(index, piece);
    }
    std::vector<std::string> parts(jobs.size() + 1);
    parts[0] = catalogue_header(kind);
    parallel_for(jobs.size(), [&](std::size_t job) {
        const std::size_t index = jobs[job].first;
        const Level& level = levels[index];
        const Window& piece = jobs[job].second;
        bool any = false;
        for (const Window& tile : piece.split(tile_side)) any = any || level.has_texel(tile.x, tile.y);
        if (!any) return;
        // Levels nest, so whatever lies in a finer one is listed there.
        const auto own = [&](dvec2 position) {
            return level.contains(position) && (index == 0 || !levels[index - 1].contains(position));
        };
        parts[job + 1] =
            catalogue_rows(terrain, kind, level.grid().bounds(piece), resolved_diameter_m(kind, level), own);
    });
    return parts;
}

}  // namespace moonsite
