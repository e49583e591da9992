#include "moonsite/levels/albedo_map.h"

namespace moonsite {

Raster<float> level_albedo(const Terrain& terrain, std::span<const Level> levels, std::size_t index,
                           const Window& texels) {
    const Level& level = levels[index];
    const Grid grid = albedo_grid(level.texel_m);
    const Window cells = texels.coarsened(albedo_spacing);
    const Window window{cells.x, cells.y, cells.width + 1, cells.height + 1};
    Raster<float> albedo = terrain.sample(grid, window, {.soil_albedo = true}).soil_albedo;
    if (index + 1 == levels.size() || level.has_all(texels.grown(tile_side))) return albedo;

    const Level& next = levels[index + 1];
    const Grid coarse = albedo_grid(next.texel_m);
    const Raster<float> beneath =
        terrain.sample(coarse, coarse.covering(grid.bounds(window)).grown(1), {.soil_albedo = true})
            .soil_albedo;
    for (const Window& part : window.split(albedo_cells / 2)) {
        const Window under{part.x * albedo_spacing, part.y * albedo_spacing, tile_side / 2, tile_side / 2};
        if (level.has_all(under.grown(ceil_int(level.blend_m / level.texel_m)))) continue;
        for_each_texel(part, [&](int i, int j) {
            const ivec2 texel = albedo_spacing * ivec2(i, j);
            const double weight = level.has_texel(texel.x, texel.y)
                                      ? Edge(level, texel).weight(texel.x, texel.y, next.texel_m)
                                      : 0;
            const double other =
                bilinear(coarse.index(grid.centre(i, j)), [&](int x, int y) { return beneath.at(x, y); });
            albedo.at(i, j) = static_cast<float>(std::lerp(other, double{albedo.at(i, j)}, weight));
        });
    }
    return albedo;
}

}  // namespace moonsite
