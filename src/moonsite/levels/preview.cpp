#include "moonsite/levels/preview.h"

#include "moonsite/core/parallel.h"
#include "moonsite/geo/frame.h"

namespace moonsite {

const Level& preview_level(const Atlas& atlas) {
    return *std::ranges::min_element(atlas.levels, {}, [](const Level& level) {
        return std::abs(std::log(std::min(level.texels.width, level.texels.height) * level.texel_m / 300));
    });
}

Image shaded_relief(const Atlas& atlas, const Level& level, int max_side) {
    const Window& all = level.texels;
    const Window window = all.clipped(
        {all.x + (all.width - max_side) / 2, all.y + (all.height - max_side) / 2, max_side, max_side});
    Raster<float> heights(window);
    parallel_for(window.height, [&](std::size_t row) {
        const int y = window.y + static_cast<int>(row);
        for (int x = window.x, end = 0; x < window.x_end(); x = end) {
            end = std::min(level.tile_texels(level.tile_of(x, y).x, 0).x_end(), window.x_end());
            std::fill(&heights.at(x, y), &heights.at(end, y), std::nanf(""));
            if (!level.has_texel(x, y)) continue;
            std::ranges::transform(atlas.heights_m(level, {x, y, end - x, 1}).row(y), &heights.at(x, y),
                                   [&](double metres) { return static_cast<float>(metres / level.texel_m); });
        }
    });

    const glm::vec3 sun = bearing(90, 22);
    const Window inner = window.grown(-1);
    Image image(inner.width, inner.height, 1);
    parallel_for(inner.height, [&](std::size_t row) {
        const int y = inner.y_end() - 1 - static_cast<int>(row);
        for (int x = inner.x; x < inner.x_end(); ++x) {
            const glm::vec3 normal(heights.at(x - 1, y) - heights.at(x + 1, y),
                                   heights.at(x, y - 1) - heights.at(x, y + 1), 2);
            // Lommel-Seeliger, mu0 / (mu0 + mu), in which the normal's length cancels.
            const float mu0 = glm::dot(normal, sun);
            *image.pixel(x - inner.x, static_cast<int>(row)) =
                static_cast<std::uint8_t>(mu0 > 0 ? std::min(480 * mu0 / (mu0 + normal.z), 255.0F) : 0);
        }
    });
    return image;
}

}  // namespace moonsite
