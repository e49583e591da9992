#include "moonsite/tracer/surface.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "moonsite/tracer/surface.cpp"
#include <hwy/foreach_target.h>

#include "moonsite/tracer/rocks-inl.h"

HWY_BEFORE_NAMESPACE();
namespace moonsite::HWY_NAMESPACE {

/// A cell of a tile, and a place within it from 0 to 1.
struct CellPlace {
    HWY_INLINE CellPlace(Floats texels_x, Floats texels_y)
        : x(min(floor_ints(texels_x), tile_side - 1)),
          y(min(floor_ints(texels_y), tile_side - 1)),
          u(texels_x - to_floats(x)),
          v(texels_y - to_floats(y)) {}

    HWY_INLINE Floats bilinear(Floats south_west, Floats south_east, Floats north_west,
                               Floats north_east) const {
        return mix(mix(south_west, south_east, u), mix(north_west, north_east, u), v);
    }

    Ints x;
    Ints y;
    Floats u;
    Floats v;
};

/// What shading needs of the ground. Each level adds its share.
struct Shading {
    Floats east_slope = 0;
    Floats north_slope = 0;
    Floats albedo = 0;
    Floats grain_shade = 0;  ///< What the grain adds to the albedo.
    Floats rock = 0;
    Floats tan_theta = 0;
    Floats grain = 0;
};

HWY_INLINE void add_share(TileReader& tiles, const TileName& name, const CellPlace& at, Floats share,
                          Shading& sum) {
    const TileHeights& tile = *tiles.heights(name);
    const float* heights = tile.above_base_m.data();
    const Ints index = at.y * TileHeights::side + at.x;
    const auto row = [&](int y) HWY_ATTR { return gather_runs(heights + TileHeights::index(-1, y), index); };
    const std::array rows{row(-1), row(0), row(1), row(2)};
    const auto height = [&](int x, int y) HWY_ATTR { return rows[y + 1][x + 1]; };
    const std::array corners{height(0, 0), height(1, 0), height(0, 1), height(1, 1)};

    // Central differences at the four corners, interpolated, so that shading does not show the facets.
    const Floats per_rise = share * static_cast<float>(tiles.cache().lattice(name.level).per_m / 2);
    const Floats east = at.bilinear(corners[1] - height(-1, 0), height(2, 0) - corners[0],
                                    corners[3] - height(-1, 1), height(2, 1) - corners[2]);
    const Floats north = at.bilinear(corners[2] - height(0, -1), corners[3] - height(1, -1),
                                     height(0, 2) - corners[0], height(1, 2) - corners[1]);
    sum.east_slope = multiply_add(east, per_rise, sum.east_slope);
    sum.north_slope = multiply_add(north, per_rise, sum.north_slope);

    const auto is_rock = [&](int corner) HWY_ATTR { return to_floats(bits_of(corners[corner]) & 1); };
    sum.rock = multiply_add(at.bilinear(is_rock(0), is_rock(1), is_rock(2), is_rock(3)), share, sum.rock);

    const CellPlace square((to_floats(at.x) + at.u) * (0.99999F / albedo_spacing),
                           (to_floats(at.y) + at.v) * (0.99999F / albedo_spacing));
    const Ints codes = gather(tiles.albedo(name)->corners.data(), square.y * albedo_cells + square.x);
    const auto code = [&](int corner) HWY_ATTR { return to_floats(codes >> 8 * corner & 0xff); };
    const auto shade = [&](int corner) HWY_ATTR {
        return to_floats(bits_of(corners[corner]) >> 1 & ((1 << TileHeights::shade_bits) - 1));
    };
    const Floats grain =
        (at.bilinear(shade(0), shade(1), shade(2), shade(3)) - float{TileHeights::plain_shade}) *
        TileHeights::shade_step;
    const Floats albedo = square.bilinear(code(0), code(1), code(2), code(3)) * (1.0F / albedo_code_of_one);
    sum.albedo = multiply_add(albedo, share, sum.albedo);
    sum.grain_shade = multiply_add(albedo * grain, share, sum.grain_shade);
    const Floats strength =
        clamped(1 + Grain::strength_per_albedo * (albedo - 1), Grain::least_strength, Grain::most_strength);
    sum.grain = multiply_add(strength * strength * tile.grain_variance, share, sum.grain);
    sum.tan_theta =
        multiply_add(static_cast<float>(tiles.cache().source().roughness[name.level]), share, sum.tan_theta);
}

/// The ground under a vector of points.
struct Ground {
    Shading shading{};
    Floats above_eye_m = 0;
    Floats level = 0;
    Floats texel_m = 0;
    RockPoints rock{};
    std::array<std::uint64_t, lanes> rock_ids{};
};

/// Each of the points that is nearer to one of the tile's rocks than to the soil is on that rock.
void find_rocks(const TileGeometry& tile, int level, const TileCache& cache, const EyeOnMap& eye,
                const Points& map, Floats footprint_m, Mask wanted, Ground& ground) {
    Floats nearest_m = map.z - ground.above_eye_m;
    for (const SolidRock& solid : tile.rocks) {
        const Mask near = wanted & is_within(solid.bounds, eye, map, footprint_m);
        if (!any(near)) continue;
        const RockInLevel rock(solid, eye, cache, level);
        const Floats gap_m = rock.gap_m(map, footprint_m);
        const Mask on_it = near & (gap_m < nearest_m);
        if (!any(on_it)) continue;
        nearest_m = select(on_it, gap_m, nearest_m);
        ground.rock.take(on_it, rock.surface_at(map, footprint_m, on_it));
        const std::array chosen = each_lane(select(on_it, Floats(1), 0));
        for (std::size_t lane = 0; lane < lanes; ++lane) {
            if (chosen[lane] > 0) ground.rock_ids[lane] = solid.rock.id;
        }
    }
}

/// Finest level first. A point takes a part of its shading from its own level, and the rest from the next.
HWY_INLINE Ground ground_at(TileReader& tiles, const EyeOnMap& eye, const Triple<Floats>& map,
                            Floats footprint_m, Mask wanted) {
    const TileCache& cache = tiles.cache();
    Ground ground{.above_eye_m = map.z};
    Floats owed = 0;  // by this level, to the points of the one before
    for (int level = cache.level_for(least_lane(select(wanted, footprint_m, never)));
         level <= cache.last_level() && any(wanted | (owed > 0)); ++level) {
        const Lattice& lattice = cache.lattice(level);
        const Mask own = wanted & (footprint_m < (level < cache.last_level()
                                                      ? static_cast<float>(cache.lattice(level + 1).texel_m)
                                                      : never));
        const Floats blend = blend_of(cache, level, footprint_m);
        const Floats share = select(own, 1 - blend, owed);
        const TilePlace x = eye.place(lattice, 0, map.x);
        const TilePlace y = eye.place(lattice, 1, map.y);
        const CellPlace cell(x.texels, y.texels);
        for (Mask pending = own | (owed > 0); any(pending);) {
            const TileName name{level, first_lane(pending, x.tile), first_lane(pending, y.tile)};
            const Mask inside = pending & (x.tile == name.x) & (y.tile == name.y);
            pending = pending & !inside;
            if (tiles.heights(name) == nullptr) continue;
            add_share(tiles, name, cell, select(inside, share, 0), ground.shading);
            const Mask found = inside & own;
            if (!any(found)) continue;
            const TileGeometry& tile = *tiles.geometry(name);
            const Floats code = Patch(tile, cell.x, cell.y, blend).at(cell.u, cell.v);
            ground.above_eye_m = select(
                found, multiply_add(code, tile.step_m, static_cast<float>(tile.base_m - eye.height_m())),
                ground.above_eye_m);
            ground.level = select(found, static_cast<float>(level), ground.level);
            ground.texel_m = select(found, static_cast<float>(lattice.texel_m), ground.texel_m);
            if (!tile.rocks.empty()) find_rocks(tile, level, cache, eye, map, footprint_m, found, ground);
            wanted = wanted & !found;
        }
        owed = select(own, blend, 0);
    }
    return ground;
}

/// A vector of triples, to be read one by one.
struct EachTriple {
    HWY_INLINE explicit EachTriple(const Triple<Floats>& all)
        : x(each_lane(all.x)), y(each_lane(all.y)), z(each_lane(all.z)) {}
    HWY_INLINE vec3 operator[](std::size_t lane) const { return {x[lane], y[lane], z[lane]}; }

    std::array<float, lanes> x;
    std::array<float, lanes> y;
    std::array<float, lanes> z;
};

void add_points(TileReader& tiles, const Anchor& anchor, float widest_m, std::span<const Ray> all_rays,
                std::span<const float> distances_m, std::vector<SurfacePoint>& points) {
    const EyeOnMap eye(anchor);
    for (std::size_t first = 0; first < all_rays.size(); first += lanes) {
        const Floats reach = Transposed<float>(distances_m.subspan(first)).at(0);
        const Mask hit = reach < never;
        if (!any(hit)) continue;
        const Transposed<Ray> rays(all_rays.subspan(first));
        const Floats t = select(hit, reach, 0);
        const Triple<Floats> direction = triple_at(rays, offsetof(Ray, direction));
        const Triple<Floats> offset = triple_at(rays, offsetof(Ray, origin)) + direction * t;
        const Floats footprint_m =
            max(rays.at(offsetof(Ray, footprint_m)), min(rays.at(offsetof(Ray, spread)) * t, widest_m));
        const Triple<Floats> map = eye.to_map(offset);
        const Ground ground = ground_at(tiles, eye, map, footprint_m, hit);

        // Rays leave from above the surface itself, clear of its creases and of their own rounding.
        const Shading& soil = ground.shading;
        const Floats rounding_m = 5e-7F * (abs(offset.x) + abs(offset.y) + abs(offset.z));
        RockPoints surface{.normal = {-soil.east_slope, -soil.north_slope, 1},
                           .outward = {0, 0, 1},
                           .sunk_m = ground.above_eye_m - map.z + 0.01F * ground.texel_m,
                           .albedo = 1,
                           .bare = soil.rock};
        const Mask on_rock = ground.rock.albedo > 0;
        surface.take(on_rock, ground.rock);
        const Triple<Floats> up = eye.up_at(offset, map.z);
        const Points move = surface.outward * (surface.sunk_m + rounding_m);
        const Points level_move{move.x, move.y, -(move.x * up.x + move.y * up.y) / max(up.z, 0.1F)};
        const EachTriple positions(offset + level_move + up * move.z);

        // The normal on the map, turned into the axes of the local horizon, and then `facing` the ray.
        const Floats height_m =
            select(on_rock, map.z, ground.above_eye_m) + static_cast<float>(eye.height_m());
        const Points lean = Points{surface.normal.x, surface.normal.y, 0} *
                            (float{moon_radius_m} / (float{moon_radius_m} + height_m));
        const Points smooth = normalised(lean + up * (surface.normal.z - up.dot(lean)));
        const EachTriple normals(
            normalised(smooth - direction * max(least_view_cosine + smooth.dot(direction), 0)));

        const EachTriple ups(up);
        // The grain that is drawn comes out of the roughness that Hapke's model supplies.
        constexpr float roughness_per_grain = 0.8F;  // fitted
        const Floats grain = select(on_rock, 0, soil.grain);
        const Floats tan_theta = sqrt(max(soil.tan_theta * soil.tan_theta - roughness_per_grain * grain, 0));
        // The grain is a map, which would be drawn out into streaks down the sides of a rock.
        const Floats albedo = soil.albedo + select(on_rock, 0, soil.grain_shade);
        const EachTriple soils({albedo * surface.albedo, surface.bare, tan_theta});
        const std::array grains = each_lane(grain);
        const EachTriple sizes({height_m - 1e-3F, footprint_m, ground.level});
        for (std::size_t lane = 0, ray = first; lane < lanes && ray < all_rays.size(); ++lane, ++ray) {
            if (distances_m[ray] == never) continue;
            points.push_back({.ray = static_cast<std::uint32_t>(ray),
                              .distance_m = distances_m[ray],
                              .position = positions[lane],
                              .normal = normals[lane],
                              .view = -all_rays[ray].direction,
                              .up = ups[lane],
                              .height_m = sizes.x[lane],
                              .footprint_m = sizes.y[lane],
                              .level = static_cast<int>(sizes.z[lane]),
                              .soil = {soils.x[lane], soils.y[lane], soils.z[lane], grains[lane]},
                              .rock_id = ground.rock_ids[lane]});
        }
    }
}

}  // namespace moonsite::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace moonsite {

HWY_EXPORT(add_points);

void add_ground_points(TileReader& tiles, const Anchor& anchor, float widest_m, std::span<const Ray> rays,
                       std::span<const float> distances_m, std::vector<SurfacePoint>& points) {
    assert(distances_m.size() == rays.size());
    const std::size_t first = points.size();
    HWY_DYNAMIC_DISPATCH(add_points)(tiles, anchor, widest_m, rays, distances_m, points);
    const GroundSource& source = tiles.cache().source();
    for (SurfacePoint& point : std::span(points).subspan(first)) {
        if (point.up.z < GroundSource::distant_below && source.distant_albedo)
            point.soil.albedo = static_cast<float>(source.distant_albedo(point.up));
    }
}

}  // namespace moonsite
#endif
