#include "moonsite/verify/statistics/fidelity.h"

#include "moonsite/core/parallel.h"
#include "moonsite/core/text.h"
#include "moonsite/levels/bake.h"
#include "moonsite/site/catalogues.h"

namespace moonsite {

Check check_quantisation(const Atlas& atlas) {
    Check check{"A15", "Tilt from quantisation"};
    for (const Level& level : atlas.levels) {
        const double step_m =
            std::ldexp(level.step_m(), std::ranges::max(level.tiles, {}, &Tile::shift).shift);
        check.measurements.push_back({"degrees, in the " + format_length(level.texel_m) + " level", "atlas",
                                      degrees(std::atan(step_m / level.texel_m)), 0, 0, 0.3});
    }
    return check;
}

Check check_levels(const Terrain& terrain, const Atlas& atlas) {
    Check check{"A15b", "Each level equals the terrain function"};
    const double origin_m = terrain.frame().origin_height_m();
    for (std::size_t index = atlas.levels.size(); index-- > 0;) {
        const Level& level = atlas.levels[index];
        const std::vector<Window> chunks = level_chunks(level);
        std::vector<double> errors(chunks.size());
        parallel_for(chunks.size(), [&](std::size_t i) {
            const Sample sample = sample_level(terrain, atlas, index, chunks[i]);
            for (const Window& texels : chunks[i].split(tile_side)) {
                if (!level.has_texel(texels.x, texels.y)) continue;
                const Raster<double> stored = atlas.heights_m(level, texels);
                double worst_m = 0;
                for_each_texel(texels, [&](int x, int y) {
                    worst_m = std::max(worst_m, std::abs(stored.at(x, y) + origin_m - sample.height(x, y)));
                });
                const ivec2 tile = level.tile_of(texels.x, texels.y);
                errors[i] = std::max(errors[i],
                                     worst_m / std::ldexp(level.step_m(), level.tile(tile.x, tile.y).shift));
            }
        });
        check.measurements.push_back(
            {"largest error in codes, in the " + format_length(level.texel_m) + " level", "atlas",
             std::ranges::max(errors), 0, 0, 1});
    }
    return check;
}

Check check_catalogues(const Terrain& terrain, const Site& site) {
    Check check{"A15c", "Catalogues equal the terrain function"};
    for (const FeatureKind kind : {FeatureKind::craters, FeatureKind::rocks}) {
        std::string text;
        for (const std::string& part : site_catalogue(terrain, site.manifest().levels, kind)) text += part;
        const MappedFile file(site.file(catalogue_name(kind)));
        const auto expected = split(text, '\n');
        const auto found = split(file.text(), '\n');
        std::size_t same = 0;
        for (std::size_t i = 0; i < std::min(expected.size(), found.size()); ++i)
            same += expected[i] == found[i] ? 1 : 0;
        const auto different = static_cast<double>(std::max(expected.size(), found.size()) - same);
        check.measurements.push_back(
            {std::string("rows that differ in ") + catalogue_name(kind), "catalogue", different, 0, 0, 0});
    }
    return check;
}

}  // namespace moonsite
