// `Anchor::on_map` and `TileCache::locate` for a vector of points. Single precision cannot hold a place on
// the Moon, so everything is a difference from the eye's own.
#if defined(MOONSITE_MAP_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef MOONSITE_MAP_INL
#undef MOONSITE_MAP_INL
#else
#define MOONSITE_MAP_INL
#endif

#include "moonsite/core/lanes-inl.h"
#include "moonsite/tracer/ray.h"
#include "moonsite/tracer/tile_cache.h"

HWY_BEFORE_NAMESPACE();
namespace moonsite::HWY_NAMESPACE {

/// Along one axis of a level: a tile, and texels from its corner.
struct TilePlace {
    Ints tile;
    Floats texels;
};

class EyeOnMap {
public:
    explicit EyeOnMap(const Anchor& anchor)
        : eye_(anchor.on_map({0, 0, 0})), radius_m_(static_cast<float>(moon_radius_m + eye_.height_m)) {}

    /// Above the sphere.
    double height_m() const { return eye_.height_m; }

    dvec2 map() const { return eye_.map; }

    /// From an offset in site axes to metres east, north and up on the map, arranged so that no large terms
    /// cancel.
    HWY_INLINE Triple<Floats> to_map(const Triple<Floats>& offset) const {
        const Floats growth = 2 * radius_m_ * up().dot(offset) + offset.squared();  // of the radius squared
        const Floats radius = sqrt(radius_m_ * radius_m_ + growth);
        const Floats rise = growth / (radius + radius_m_);
        const Floats to_sphere = float{moon_radius_m} / radius;
        return {(offset.x - eye_.up.x * rise) * to_sphere, (offset.y - eye_.up.y * rise) * to_sphere, rise};
    }

    /// The vertical at an offset whose height above the eye's is `rise`.
    HWY_INLINE Triple<Floats> up_at(const Triple<Floats>& offset, Floats rise) const {
        return (up() * radius_m_ + offset) * (1 / (radius_m_ + rise));
    }

    /// `axis` is 0 for east and 1 for north.
    HWY_INLINE TilePlace place(const Lattice& lattice, int axis, Floats map_m) const {
        const double eye_index = eye_.map[axis] * lattice.per_m - 0.5 - lattice.corner[axis];
        const int eye_tile = floor_int(eye_index / tile_side);
        const Floats index = multiply_add(map_m, static_cast<float>(lattice.per_m),
                                          static_cast<float>(eye_index - 1.0 * tile_side * eye_tile));
        const Ints tiles = floor_ints(index * (1.0F / tile_side));
        return {tiles + eye_tile, index - to_floats(tiles << tile_bits)};
    }

private:
    HWY_INLINE Triple<Floats> up() const { return {eye_.up.x, eye_.up.y, eye_.up.z}; }

    MapPoint eye_;
    float radius_m_;
};

/// The next level's share in the surface that a footprint sees.
HWY_INLINE Floats blend_of(const TileCache& cache, int level, Floats footprint_m) {
    return min(max(footprint_m * cache.blend_per_m(level) - 1, 0), 1);
}

/// The heights of a cell in a tile's codes: south_west + east u + north v + twist u v.
struct Patch {
    HWY_INLINE Patch(const TileGeometry& tile, Ints x, Ints y, Floats blend) {
        const Ints first = (y << tile_bits) + y + x;
        const std::array southern = gather_runs(tile.codes.data(), first);
        const std::array northern = gather_runs(tile.codes.data() + TileGeometry::side, first);
        const auto blended = [&](Ints both) HWY_ATTR {
            return mix(to_floats(both & 0xffff), to_floats(both >> 16 & 0xffff), blend);
        };
        south_west = blended(southern[0]);
        east = blended(southern[1]) - south_west;
        north = blended(northern[0]) - south_west;
        twist = blended(northern[1]) - south_west - east - north;
    }

    HWY_INLINE Floats at(Floats u, Floats v) const {
        return south_west + multiply_add(twist, v, east) * u + north * v;
    }

    Floats south_west = 0;
    Floats east = 0;
    Floats north = 0;
    Floats twist = 0;
};

}  // namespace moonsite::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
