#include "moonsite/gpu/globe_map.h"

#include <fmt/format.h>

#include "moonsite/core/parallel.h"
#include "moonsite/levels/albedo_map.h"

namespace moonsite {
namespace {

constexpr double metres_per_code = 2;
constexpr int code_of_sphere = 32768;

/// They reach this much further than the site, which leaves room to fade them out.
Bounds surroundings_of(const Bounds& site) {
    const dvec2 furthest = glm::max(-site.min, site.max);
    return Bounds::around({0, 0}, 1.25 * std::max(furthest.x, furthest.y));
}

Grid surroundings_grid(const Bounds& site) {
    constexpr int finest_octave = 10;
    constexpr int most_blocks_across = 5;
    const double texel_m = surroundings_of(site).size().x / (most_blocks_across * block_side);
    return Grid::of_octave(std::max(ceil_int(std::log2(texel_m)), finest_octave));
}

/// The terrain's soil, as the globe's maps hold it.
GlobeFeatures sampled(const Terrain& terrain, const Grid& grid, const Window& window) {
    GlobeFeatures maps{Raster<float>(window), Raster<float>(window)};
    const std::vector<Window> pieces = window.split(block_side);
    parallel_for_each(pieces, [&](const Window& piece) {
        const Sample sample = terrain.sample(
            grid, piece, {.ground = true, .soil_albedo = true, .fillets = false, .enlarge = true});
        for_each_texel(piece, [&](int x, int y) {
            maps.heights_m.at(x, y) = static_cast<float>(sample.ground.at(x, y));
            maps.albedo.at(x, y) = sample.soil_albedo.at(x, y);
        });
    });
    return maps;
}

/// Turns the globe into the terrain between two distances from the site.
void join_terrain(const Terrain& terrain, const Graticule& lattice, double whole_to_m, double joined_m,
                  GlobeFeatures& moon) {
    const SiteFrame& frame = terrain.frame();
    const Grid grid = Grid::of_octave(std::ilogb(lattice.step() * moon_radius_m));
    const GlobeFeatures near =
        sampled(terrain, grid, grid.covering(Bounds::around({0, 0}, joined_m + grid.texel_m)).grown(1));
    const bool has_albedo = terrain.config().globe.mapped || !terrain.mosaics().empty();
    lattice.for_each_near(
        frame.axes()[2], std::asin(joined_m / moon_radius_m), lattice.window(), [&](int x, int y, double) {
            const dvec2 map = frame.map_position(lattice.direction(x, y));
            const double outward = smooth_step((glm::length(map) - whole_to_m) / (joined_m - whole_to_m));
            const auto mix_in = [&](const Raster<float>& local, float& global) {
                const double value = bilinear(grid.index(map), [&](int i, int j) { return local.at(i, j); });
                global = static_cast<float>(std::lerp(value, double{global}, outward));
            };
            mix_in(near.heights_m, moon.heights_m.at(x, y));
            if (has_albedo) mix_in(near.albedo, moon.albedo.at(x, y));
        });
}

/// Wherever `real(place)` is not NaN.
template <class Real>
void overwrite(Raster<float>& map, const Graticule& lattice, Real real) {
    parallel_for(lattice.window().height, [&](std::size_t row) {
        for_each_texel({0, static_cast<int>(row), lattice.window().width, 1}, [&](int x, int y) {
            const double value =
                real({degrees((y + 0.5) * lattice.step()) - 90, degrees((x + 0.5) * lattice.step()) - 180});
            if (!std::isnan(value)) map.at(x, y) = static_cast<float>(value);
        });
    });
}

}  // namespace

GlobeFeatures whole_moon(const Terrain& terrain, const Graticule& lattice, double site_radius_m) {
    const Config& config = terrain.config();
    const Window all = lattice.window();
    const bool is_real = std::ranges::any_of(terrain.dems(), &StoredDem::is_global);
    GlobeFeatures moon = config.globe.mapped
                             ? globe_features(config, lattice, !is_real)
                             : GlobeFeatures{rolling_relief(config, lattice), Raster<float>(all, 1)};
    if (config.globe.mapped && is_on_mare(config)) {
        // Statistical ground has no datum, so the globe is raised to meet it and the join is level.
        const auto raise = static_cast<float>(terrain.dems().empty() ? -lava_level_m : 0);
        for (int y = 0; y < all.height; ++y) {
            for (float& height : moon.heights_m.row(y)) height += raise;
            for (float& albedo : moon.albedo.row(y)) albedo *= static_cast<float>(1 / mare_albedo);
        }
    }
    for (const StoredDem& dem : terrain.dems()) {
        if (dem.is_global())
            overwrite(moon.heights_m, lattice, [&](Place place) { return dem.globe_height_m(place); });
    }
    for (const AlbedoMosaic& mosaic : terrain.soil_albedo().mosaics())
        overwrite(moon.albedo, lattice, [&](Place place) { return mosaic.on_globe(place); });

    // Where the globe runs through the site, the two have the same craters and markings across the join.
    constexpr double join_m = 130e3;
    const double whole_to_m =
        terrain.geography().is_mapped() ? max_reach_m : std::min(site_radius_m, max_reach_m - join_m);
    join_terrain(terrain, lattice, whole_to_m, whole_to_m + join_m, moon);
    return moon;
}

GlobeFeatures surroundings(const Terrain& terrain, const Bounds& site) {
    if (!terrain.config().globe.mapped)
        return {Raster<float>({0, 0, 1, 1}, 0), Raster<float>({0, 0, 1, 1}, 1)};
    const Grid grid = surroundings_grid(site);
    return sampled(terrain, grid, whole_blocks(grid.covering(surroundings_of(site))));
}

Image globe_image(const GlobeFeatures& moon) {
    const Window all = moon.heights_m.window();
    Image image(all.width, all.height, 3);
    const auto code = [](float value, float most) {
        return static_cast<unsigned>(std::clamp(value + 0.5F, 0.0F, most));
    };
    parallel_for(all.height, [&](std::size_t row) {
        const int y = all.y_end() - 1 - static_cast<int>(row);
        std::uint8_t* pixel = image.pixel(0, static_cast<int>(row));
        for (int x = all.x; x < all.x_end(); ++x, pixel += 3) {
            const unsigned height =
                code(code_of_sphere + moon.heights_m.at(x, y) * static_cast<float>(1 / metres_per_code),
                     UINT16_MAX);
            pixel[0] = static_cast<std::uint8_t>(height >> 8U);
            pixel[1] = static_cast<std::uint8_t>(height);
            pixel[2] = static_cast<std::uint8_t>(code(albedo_code_of_one * moon.albedo.at(x, y), UINT8_MAX));
        }
    });
    return image;
}

std::string globe_glsl(const Config& config, const SiteFrame& frame, std::span<const Level> levels) {
    const auto axis = [&](int i) {
        return fmt::format("{:#.9g}, {:#.9g}, {:#.9g}", frame.axes()[i].x, frame.axes()[i].y,
                           frame.axes()[i].z);
    };
    return fmt::format(
        "\n// The globe's images. The site's east, north and up are in Moon-fixed axes.\n"
        "const mat3 SITE_AXES = mat3({}, {}, {});\n"
        "const float SURROUNDINGS_TEXEL_M = {:.1f};\n"
        "const float GLOBE_METRES_PER_CODE = {:.1f};\n"
        "const float GLOBE_CODE_OF_SPHERE = {}.0;\n"

        "const float HIGHLAND_ALBEDO = {:.4f};\n",
        axis(0), axis(1), axis(2), surroundings_grid(levels.back().bounds()).texel_m, metres_per_code,
        code_of_sphere, is_on_mare(config) ? 1 / mare_albedo : 1.0);
}

}  // namespace moonsite
