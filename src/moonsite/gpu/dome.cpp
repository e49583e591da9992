#include "moonsite/gpu/dome.h"

#include <fmt/format.h>

#include "moonsite/gpu/model_layout.h"
#include "moonsite/levels/albedo_map.h"
#include "moonsite/levels/pyramid.h"

namespace moonsite {
namespace {

/// Of the atlas and the tables, but for the props and rocks.
double pixels_of(const Layout& layout) {
    constexpr double table_entries_per_slot =
        std::tuple_size_v<decltype(TilePyramid::nodes)> + square(albedo_cells);
    double pixels =
        (1 + table_entries_per_slot / square(tile_side)) * layout.atlas_size.x * layout.atlas_size.y;
    for (const Level& level : layout.levels) pixels += static_cast<double>(level.tiles.size());
    return pixels;
}

}  // namespace

int quality_for_dome(int master_px) {
    // Texels look widest just beyond a level's edge, where the next level takes over at half its own reach.
    constexpr double widest_texel_px = 2.6;
    const double pixel_angle = pi / master_px;
    return ceil_int(2 / (margin_texels * widest_texel_px * pixel_angle));
}

std::string dome_advice(const Config& config, std::span<const Viewpoint> viewpoints) {
    if (!config.levels.rectangles.empty())
        return "Domes: levels.rectangles fix this site's sharpness, so levels.quality has no effect\n";
    std::string text;
    for (const int thousands : {4, 8}) {
        Config suited = config;
        suited.levels.quality = quality_for_dome(1024 * thousands);
        const Layout layout = plan_layout(suited, viewpoints);
        text +=
            fmt::format("{}K dome: {} levels.quality={:g}, which takes {:.1f} GB of GPU memory", thousands,
                        config.levels.quality >= suited.levels.quality ? "this site has at least"
                                                                       : "make the site with --set",
                        suited.levels.quality, gpu_bytes(pixels_of(layout)) / 1e9);
        if (layout.is_narrowed)
            text += fmt::format("; a path this long has room for only {:.2g}", layout.quality);
        text += '\n';
    }
    return text;
}

}  // namespace moonsite
