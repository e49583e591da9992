#include "moonsite/gpu/globe_map.h"

#include "moonsite/core/parallel.h"
#include "moonsite/levels/albedo_map.h"

namespace moonsite {
namespace {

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
    Raster<float> real_m;
    for (const StoredDem& dem : terrain.dems()) {
        if (!dem.is_global()) continue;
        if (real_m.empty()) real_m = {all, std::nanf("")};
        overwrite(real_m, lattice, [&](Place place) { return dem.globe_height_m(place); });
    }
    const Raster<float> none;
    GlobeFeatures moon =
        config.globe.mapped
            ? globe_features(config, lattice, config.craters.on_dems == CratersOnDems::unseen ? real_m : none)
            : GlobeFeatures{rolling_relief(config, lattice), Raster<float>(all, 1)};
    for_each_texel(real_m.window(), [&](int x, int y) {
        if (!std::isnan(real_m.at(x, y))) moon.heights_m.at(x, y) = real_m.at(x, y);
    });

    const SiteFrame& frame = terrain.frame();
    const double whole_to_m = std::min(site_radius_m, 0.8 * max_reach_m);
    const double joined_m = std::min(whole_to_m + 130e3, max_reach_m);
    const Grid grid = Grid::of_octave(std::ilogb(lattice.step() * moon_radius_m));
    const Sample near =
        terrain.sample(grid, grid.covering(Bounds::around({0, 0}, joined_m + grid.texel_m)).grown(1),
                       {.ground = true, .soil_albedo = !terrain.mosaics().empty()});

    if (config.globe.mapped) {
        // Statistical ground has no datum, so the globe is raised to meet it and the join is level.
        const bool on_mare = config.light.hapke_set != "lroc_highland";
        const auto raise = static_cast<float>(terrain.dems().empty() && on_mare ? -lava_level_m : 0);
        const auto brighten = static_cast<float>(on_mare ? 1 / mare_albedo : 1);
        for (int y = 0; y < all.height; ++y) {
            for (float& height : moon.heights_m.row(y)) height += raise;
            for (float& albedo : moon.albedo.row(y)) albedo *= brighten;
        }
    }
    for (const AlbedoMosaic& mosaic : terrain.soil_albedo().mosaics())
        overwrite(moon.albedo, lattice, [&](Place place) { return mosaic.on_globe(place); });

    // Toward the site it turns into the terrain.
    lattice.for_each_near(
        frame.axes()[2], std::asin(joined_m / moon_radius_m), all, [&](int x, int y, double) {
            const dvec2 map = frame.map_position(lattice.direction(x, y));
            const double outward = smooth_step((glm::length(map) - whole_to_m) / (joined_m - whole_to_m));
            const double ground =
                bilinear(grid.index(map), [&](int i, int j) { return near.ground.at(i, j); });
            moon.heights_m.at(x, y) =
                static_cast<float>(std::lerp(ground, double{moon.heights_m.at(x, y)}, outward));
            const double soil = near.soil_albedo.empty() ? 1 : bilinear(grid.index(map), [&](int i, int j) {
                return near.soil_albedo.at(i, j);
            });
            moon.albedo.at(x, y) = static_cast<float>(std::lerp(soil, double{moon.albedo.at(x, y)}, outward));
        });
    return moon;
}

Image globe_image(const GlobeFeatures& moon, const Graticule& lattice) {
    const Window all = lattice.window();
    Image image(all.width, all.height, 3);
    const auto code = [](double value) {
        return static_cast<std::uint8_t>(std::clamp(value + 0.5, 0.0, 255.0));
    };
    parallel_for(all.height, [&](std::size_t row) {
        const int y = static_cast<int>(row);
        const int south = std::max(y - 1, 0);
        const int north = std::min(y + 1, all.height - 1);
        // Toward a pole the meridians crowd, so the difference is taken over more of them.
        const int span = std::min(round_int(1 / lattice.cos_latitude(y)), all.width / 4);
        const dvec2 per_m =
            254 / (lattice.step() * moon_radius_m) / dvec2(2 * span * lattice.cos_latitude(y), north - south);
        const Raster<float>& h = moon.heights_m;
        for (int x = 0; x < all.width; ++x) {
            const int east = x + span < all.width ? x + span : x + span - all.width;
            const int west = x >= span ? x - span : x - span + all.width;
            std::uint8_t* pixel = image.pixel(x, all.height - 1 - y);
            pixel[0] = code(128 + per_m.x * (h.at(east, y) - h.at(west, y)));
            pixel[1] = code(128 + per_m.y * (h.at(x, north) - h.at(x, south)));
            pixel[2] = code(albedo_code_of_one * double{moon.albedo.at(x, y)});
        }
    });
    return image;
}

}  // namespace moonsite
