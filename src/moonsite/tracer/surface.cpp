#include "moonsite/tracer/surface.h"

#include <glm/gtc/type_ptr.hpp>

namespace moonsite {
namespace {

struct Shading {
    vec2 gradient;
    float albedo;
    float rock;
    float tan_theta;
};

/// Central differences at the cell's four corners, interpolated, so that shading does not show the facets.
vec2 gradient_per_texel(const TileHeights& tile, const CellPoint& at) {
    const float* south_west = &tile.above_base_m[TileHeights::index(at.cell.x - 1, at.cell.y - 1)];
    const auto row = [&](std::ptrdiff_t y) { return glm::make_vec4(south_west + y * TileHeights::side); };
    const vec2 far = at.within;
    const vec2 near = 1.0F - far;
    const glm::vec4 along = row(1) * near.y + row(2) * far.y;
    const glm::vec4 across = (row(2) - row(0)) * near.y + (row(3) - row(1)) * far.y;
    return 0.5F * vec2((along[2] - along[0]) * near.x + (along[3] - along[1]) * far.x, across[1] * near.x + across[2] * far.x);
}

Shading shading_at(TileReader& tiles, const CellPoint& at) {
    const TileHeights& tile = *tiles.heights(at.tile);
    const TileCache& cache = tiles.cache();
    return {.gradient = gradient_per_texel(tile, at) / static_cast<float>(cache.lattice(at.tile.level).texel_m),
            .albedo = tiles.albedo(at.tile)->at(at.cell, at.within),
            .rock = within_cell(&tile.is_rock[TileHeights::index(at.cell.x, at.cell.y)], TileHeights::side, at.within,
                                [](bool is_rock) { return static_cast<float>(is_rock); }),
            .tan_theta = static_cast<float>(cache.source().roughness[at.tile.level])};
}

/// In the level for a footprint, or else in the finest beyond it that has the place. A ray can end a rounding
/// error beyond the last level's edge, and is then drawn back toward the site.
CellPoint locate_in_any_level(TileReader& tiles, dvec2 map, float footprint_m) {
    for (;; map *= 0.999) {
        for (int level = tiles.cache().level_for(footprint_m); level <= tiles.cache().last_level(); ++level) {
            const CellPoint at = tiles.cache().locate(level, map);
            if (tiles.heights(at.tile) != nullptr) return at;
        }
    }
}

}  // namespace

SurfacePoint ground_point(TileReader& tiles, const Anchor& anchor, const Ray& ray, float distance_m, float footprint_m) {
    const vec3 position = ray.at(distance_m);
    const MapPoint point = anchor.on_map(position);
    const CellPoint at = locate_in_any_level(tiles, point.map, footprint_m);
    const int level = at.tile.level;
    const float blend = tiles.cache().blend(level, footprint_m);
    Shading shading = shading_at(tiles, at);
    if (blend > 0) {
        const Shading next = shading_at(tiles, tiles.cache().locate(level + 1, point.map));
        const auto mixed = [&](auto a, auto b) { return a + (b - a) * blend; };
        shading = {mixed(shading.gradient, next.gradient), mixed(shading.albedo, next.albedo), mixed(shading.rock, next.rock),
                   mixed(shading.tan_theta, next.tan_theta)};
    }

    // The map's gradient, turned into the plane of the local horizon.
    const vec3 tilt = vec3(shading.gradient, 0) * static_cast<float>(moon_radius_m / (moon_radius_m + point.height_m));
    const vec3 normal = glm::normalize(point.up - tilt + point.up * glm::dot(point.up, tilt));

    // Rays leave from above the surface itself, clear of its creases and of their own rounding.
    const double below_m = tiles.geometry(at.tile)->height_m(at.cell, at.within, blend) - point.height_m;
    const double clear_m = 0.01 * tiles.cache().lattice(level).texel_m + 5e-7 * (std::abs(position.x) + std::abs(position.y) + std::abs(position.z));
    return {.position = position + point.up * static_cast<float>(below_m + clear_m),
            .normal = facing(normal, -ray.direction),
            .view = -ray.direction,
            .up = point.up,
            .footprint_m = footprint_m,
            .level = level,
            .soil = {shading.albedo, shading.rock, shading.tan_theta}};
}

}  // namespace moonsite
