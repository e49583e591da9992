// A straight ray is a curve over the map. It is cut into chords, each short enough to count as straight and
// to lie in one level. A chord crosses tiles, and in each it walks a pyramid of maximum heights down to the
// bilinear cells that it may touch (Tevs, Ihrke and Seidel 2008).
#include "moonsite/tracer/march.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "moonsite/tracer/march.cpp"
#include <hwy/foreach_target.h>

#include "moonsite/tracer/rocks-inl.h"

HWY_BEFORE_NAMESPACE();
namespace moonsite::HWY_NAMESPACE {

/// One map axis of a chord, in the texels of a level. Its parameter s is metres from the chord's start.
struct Axis {
    /// `per_m` is the change along the chord.
    HWY_INLINE Axis(const TilePlace& start, Floats per_m)
        : first_tile(start.tile),
          origin(start.texels),
          slope(select(abs(per_m) < 1e-12F, 1e-12F, per_m)),
          inverse(1 / slope),
          forward(select(slope > 0, Ints(1), Ints(0))),
          nudged_origin(origin + select(slope > 0, Floats(nudge - 0.5F), Floats(-nudge - 0.5F))) {}

    HWY_INLINE Floats at(Floats s) const { return multiply_add(slope, s, origin); }

    /// The cell that the chord is in, or is just entering.
    HWY_INLINE Ints cell(Floats s) const { return nearest_ints(multiply_add(slope, s, nudged_origin)); }

    /// The side by which the chord leaves the node of 2^scale cells that holds `cell`, in such nodes.
    template <class Scale>
    HWY_INLINE Ints far_side(Ints cell, Scale scale) const {
        return (cell >> scale) + forward;
    }

    template <class Scale>
    HWY_INLINE Floats exit(Ints cell, Scale scale) const {
        return (to_floats(far_side(cell, scale) << scale) - origin) * inverse;
    }

    static constexpr float nudge = 1e-3F;  ///< Texels; well above the rounding of a position.

    Ints first_tile;  ///< Cells count from its corner.
    Floats origin;
    Floats slope;
    Floats inverse;
    Ints forward;
    Floats nudged_origin;  ///< Less a half, so that rounding gives the floor.
};

/// A piece of each ray, on the map: metres east, north and up from the eye's own place.
struct Chord {
    Floats t;  ///< Where on the ray it starts.
    Triple<Floats> start;
    Triple<Floats> per_m;
    Floats length_m;

    /// The ray itself sags below its chord by this times s (length - s).
    HWY_INLINE Floats bend() const { return (1 - per_m.z * per_m.z) * (0.5F / float{moon_radius_m}); }
};

/// A chord over one level.
struct Track {
    int level;
    Axis x;
    Axis y;
};

/// The chord's height in one tile's codes.
struct Altitude {
    Floats start;
    Floats per_m;

    HWY_INLINE Floats at(Floats s) const { return multiply_add(per_m, s, start); }
    HWY_INLINE Floats lowest(Floats from, Floats to) const { return at(select(per_m < 0, to, from)); }
};

template <Query query>
class Marcher {
public:
    HWY_INLINE Marcher(TileReader& tiles, const EyeOnMap& eye, float widest_m, const Transposed<Ray>& rays)
        : tiles_(&tiles),
          cache_(&tiles.cache()),
          eye_(&eye),
          widest_m_(widest_m),
          origin_(triple_at(rays, offsetof(Ray, origin))),
          direction_(triple_at(rays, offsetof(Ray, direction))),
          t_(rays.at(offsetof(Ray, start_m))),
          end_(rays.at(offsetof(Ray, end_m))),
          least_footprint_(rays.at(offsetof(Ray, footprint_m))),
          spread_(rays.at(offsetof(Ray, spread))),
          most_lift_(rays.at(offsetof(Ray, lift))),
          answer_(query == Query::distance ? never : 0),
          live_(t_ < end_),
          scale_(TileGeometry::least_scale) {}

    HWY_INLINE Floats run() {
        const auto ceiling =
            static_cast<float>(cache_->source().frame.origin_height_m() + ceiling_m - eye_->height_m());
        Triple<Floats> from = on_map(t_);
        for (int level = cache_->level_for(least_lane(footprint(t_)));
             any(live_) && level <= cache_->last_level(); ++level) {
            const auto texel_m = static_cast<float>(cache_->lattice(level).texel_m);
            const Floats level_end = min(end_, min(outgrows(level), leaves_extent(level)));
            // A chord's sag is its length squared over 8 radii. It is held to a hundredth of a texel.
            const float longest_m =
                std::min(512 * texel_m, std::sqrt(0.08F * float{moon_radius_m} * texel_m));
            for (Mask here = live_ & (t_ < level_end); any(here); here = live_ & (t_ < level_end)) {
                const Floats t_end = select(here, min(level_end, t_ + max(longest_m, 1e-6F * t_)), t_);
                const Triple<Floats> to = on_map(t_end);
                const Floats length = t_end - t_;
                cross_level(level, {t_, from, (to - from) * (1 / max(length, 1e-9F)), length}, 0, length,
                            here);
                live_ = live_ & (t_end < end_) & !((to.z > ceiling) & (to.z > from.z));
                t_ = t_end;
                from = to;
            }
        }
        return answer_;
    }

private:
    HWY_INLINE Floats footprint(Floats t) const { return max(least_footprint_, min(spread_ * t, widest_m_)); }

    /// Where the footprint reaches the next level's texel.
    HWY_INLINE Floats outgrows(int level) const {
        if (level == cache_->last_level()) return never;
        const auto next_m = static_cast<float>(cache_->lattice(level + 1).texel_m);
        return select(least_footprint_ >= next_m, 0, next_m <= widest_m_ ? next_m / spread_ : never);
    }

    /// The margin allows for the difference between site axes and the map.
    HWY_INLINE Floats leaves_extent(int level) const {
        const std::optional<Bounds>& extent = cache_->lattice(level).extent;
        if (!extent) return never;
        const Bounds area = extent->grown(0.01 * extent->size().x);
        const vec2 low = area.min - eye_->map();
        const vec2 high = area.max - eye_->map();
        const Floats east =
            select(direction_.x > 0, high.x - origin_.x, origin_.x - low.x) / max(abs(direction_.x), 1e-9F);
        const Floats north =
            select(direction_.y > 0, high.y - origin_.y, origin_.y - low.y) / max(abs(direction_.y), 1e-9F);
        return min(east, north);
    }

    HWY_INLINE Triple<Floats> on_map(Floats t) const { return eye_->to_map(origin_ + direction_ * t); }

    HWY_INLINE Axis axis_of(int level, int axis, Floats start_m, Floats per_m) const {
        const Lattice& lattice = cache_->lattice(level);
        return {eye_->place(lattice, axis, start_m), per_m * static_cast<float>(lattice.per_m)};
    }

    /// Follows the chord from `s` to `end`, a tile at a time, with all the rays that are in that tile.
    void cross_level(int level, const Chord& chord, Floats s, Floats end, Mask pending) {
        const Track track{level, axis_of(level, 0, chord.start.x, chord.per_m.x),
                          axis_of(level, 1, chord.start.y, chord.per_m.y)};
        while (any(pending)) {
            const Ints x = track.x.cell(s);
            const Ints y = track.y.cell(s);
            const Ints tile_x = track.x.first_tile + (x >> tile_bits);
            const Ints tile_y = track.y.first_tile + (y >> tile_bits);
            const TileName name{level, first_lane(pending, tile_x), first_lane(pending, tile_y)};
            const Mask inside = pending & (tile_x == name.x) & (tile_y == name.y);
            const Floats exit = min(end, min(track.x.exit(x, tile_bits), track.y.exit(y, tile_bits)));
            if (const TileGeometry* tile = tiles_->geometry(name)) {
                cross_tile(*tile, chord, track, s, exit, inside);
                if (!tile->rocks.empty()) cross_rocks(*tile, level, chord, s, exit, inside);
            } else if (level < cache_->last_level()) {
                cross_level(level + 1, chord, s, exit, inside);
            }
            s = select(inside, exit, s);
            pending = pending & live_ & (s < end);
        }
    }

    HWY_INLINE Altitude altitude_over(const TileGeometry& tile, const Chord& chord) const {
        const Floats lift = query == Query::horizon ? answer_ : 0;
        const float codes_per_m = 1 / tile.step_m;
        return {(multiply_add(lift, chord.t, chord.start.z) +
                 static_cast<float>(eye_->height_m() - tile.base_m)) *
                    codes_per_m,
                (chord.per_m.z + lift) * codes_per_m};
    }

    HWY_INLINE void cross_tile(const TileGeometry& tile, const Chord& chord, const Track& track, Floats s,
                               Floats end, Mask inside) {
        Altitude z = altitude_over(tile, chord);
        Mask active = inside & (z.lowest(s, end) <= tile.top());
        if (!any(active)) return;
        // Just short of the tile's far sides, the nudge would already name the next tile's cells.
        const Ints entry_x = track.x.cell(s);
        const Ints entry_y = track.y.cell(s);
        const auto is_in_tile = [&](Ints x, Ints y)
                                    HWY_ATTR { return (((x ^ entry_x) | (y ^ entry_y)) >> tile_bits) == 0; };
        const Floats per_fall = select(z.per_m < 0, 1 / z.per_m, 0);
        Ints scale = scale_;
        while (any(active)) {
            // Skip each node that the ray passes over and enter each that it does not, down to the smallest.
            Floats node_exit = s;
            for (Mask seeking = active; any(seeking);) {
                const Ints x = track.x.cell(s);
                const Ints y = track.y.cell(s);
                active = active & is_in_tile(x, y);
                seeking = seeking & active;
                const Ints row = Ints(2 * TileGeometry::pyramid_width) - (Ints(2 * tile_side) >> scale) +
                                 ((y & (tile_side - 1)) >> scale);
                const Floats top =
                    gather(tile.maxima.data(), (row << (tile_bits - TileGeometry::least_scale)) +
                                                   ((x & (tile_side - 1)) >> scale));
                const Floats exit_x = track.x.exit(x, scale);
                const Floats exit_y = track.y.exit(y, scale);
                const Floats exit = min(end, min(exit_x, exit_y));
                const Mask over = z.lowest(s, exit) > top;
                // On leaving a node's parent too, it tries a larger node next.
                const Ints side =
                    select(exit_x < exit_y, track.x.far_side(x, scale), track.y.far_side(y, scale));
                const Ints larger = min(scale + 1 - (side & 1), tile_bits);
                const Mask found = (!over) & (scale == TileGeometry::least_scale);
                scale = select(seeking & !found, select(over, larger, scale - 1), scale);
                node_exit = select(seeking, exit, node_exit);
                // A falling ray is clear of a node until it has come down to its top.
                const Floats clear_to =
                    query == Query::distance ? min(max(s, (top - z.start) * per_fall), exit) : s;
                s = select(seeking, select(over, exit, clear_to), s);
                active = active & (s < end);
                seeking = seeking & active & !found;
            }
            for (Mask testing = active; any(testing); testing = testing & active & (s < node_exit)) {
                const Ints x = track.x.cell(s);
                const Ints y = track.y.cell(s);
                active = active & is_in_tile(x, y);
                testing = testing & active;
                const Floats exit = min(end, min(track.x.exit(x, 0), track.y.exit(y, 0)));
                meet_cell(tile, chord, track, z, {x, y, s, exit}, testing);
                if (query == Query::horizon) z = altitude_over(tile, chord);
                s = select(testing, exit, s);
                active = active & live_ & (s < end);
            }
        }
        scale_ = scale;
    }

    /// Tries each of a tile's solid rocks, along the chord from `s` to `end`.
    HWY_INLINE void cross_rocks(const TileGeometry& tile, int level, const Chord& chord, Floats s, Floats end,
                                Mask inside) {
        RockRays rays{chord.start + chord.per_m * s, chord.per_m, end - s};
        const Floats t = chord.t + s;
        if constexpr (query == Query::distance) {
            rays.length_m = min(rays.length_m, answer_ - t);
        } else {
            // A rock can hide any side of the light, so these rays aim at its middle.
            rays.start.z = rays.start.z + 0.5F * most_lift_ * t;
            rays.per_m.z = rays.per_m.z + 0.5F * most_lift_;
            inside = inside & live_;
        }
        if (!any(inside & rays.reach_down_to(tile.rocks_top_m - eye_->height_m()))) return;
        for (const SolidRock& solid : tile.rocks) {
            const Mask near = inside & rays.may_touch(solid, *eye_);
            if (!any(near)) continue;
            const RockInLevel rock(solid, *eye_, *cache_, level);
            // The footprint at the rock itself, so that a hit does not depend on where the search began.
            const Floats footprint_m =
                footprint(t + (from_eye(solid.centre, *eye_) - rays.start).dot(rays.per_m));
            if constexpr (query == Query::distance) {
                const Floats hit_m = rock.distance_m(rays, footprint_m, near);
                const Mask hit = hit_m < never;
                rays.length_m = min(rays.length_m, hit_m);
                answer_ = select(hit, t + hit_m, answer_);
                live_ = live_ & !hit;
            } else {
                answer_ = max(answer_, rock.lift(rays, footprint_m, t, most_lift_, near));
                live_ = live_ & (answer_ <= most_lift_);
                inside = inside & live_;
            }
        }
    }

    struct CellCrossing {
        Ints x;
        Ints y;
        Floats entry;
        Floats exit;
    };

    HWY_INLINE void meet_cell(const TileGeometry& tile, const Chord& chord, const Track& track,
                              const Altitude& z, const CellCrossing& cell, Mask testing) {
        const Floats t = chord.t + cell.entry;
        const Patch patch(tile, cell.x & (tile_side - 1), cell.y & (tile_side - 1),
                          blend_of(*cache_, track.level, footprint(t)));

        // The ray's clearance, d metres into the cell, is a d^2 + b d + c.
        const Floats u = track.x.at(cell.entry) - to_floats(cell.x);
        const Floats v = track.y.at(cell.entry) - to_floats(cell.y);
        const Floats a = -patch.twist * track.x.slope * track.y.slope;
        Floats b = z.per_m - multiply_add(patch.twist, v, patch.east) * track.x.slope -
                   multiply_add(patch.twist, u, patch.north) * track.y.slope;
        Floats c = z.at(cell.entry) - patch.at(u, v);
        const Floats length = cell.exit - cell.entry;
        if constexpr (query == Query::distance) {
            // Along a grazing ray even the sag is worth millimetres, which would depend on where chords
            // begin.
            const Floats bend = chord.bend() * (1 / tile.step_m);
            b = b - bend * (chord.length_m - 2 * cell.entry);
            c = c - bend * cell.entry * (chord.length_m - cell.entry);
            const Floats discriminant = b * b - 4 * a * c;
            const Floats root = select(c <= 0, 0, 2 * c / (sqrt(max(discriminant, 0)) - b));
            const Mask hit = testing & ((c <= 0) | ((discriminant >= 0) & (root >= 0) & (root <= length)));
            answer_ = select(hit, t + root, answer_);
            live_ = live_ & !hit;
        } else {
            // The ray is deepest at the cell's exit, or where the ground turns over within it.
            const Floats deepest = select(a > 0, min(max(-b / (2 * a), 0), length), length);
            const Floats depth_m = -multiply_add(multiply_add(a, deepest, b), deepest, c) * tile.step_m;
            const Floats reach_m = max(t + deepest + tile.softness_m, 1e-9F);
            answer_ = select(testing & (depth_m > 0), answer_ + depth_m / reach_m, answer_);
            live_ = live_ & (answer_ <= most_lift_);
        }
    }

    TileReader* tiles_;
    const TileCache* cache_;
    const EyeOnMap* eye_;
    float widest_m_;
    Triple<Floats> origin_;
    Triple<Floats> direction_;
    Floats t_;
    Floats end_;
    Floats least_footprint_;
    Floats spread_;
    Floats most_lift_;
    Floats answer_;
    Mask live_;
    Ints scale_;  ///< Of the node that each ray tries next.
};

void march_all(TileReader& tiles, const Anchor& anchor, Query query, float widest_m,
               std::span<const Ray> rays, std::span<float> answers) {
    const EyeOnMap eye(anchor);
    for (std::size_t first = 0; first < rays.size(); first += lanes) {
        const Transposed<Ray> packet(rays.subspan(first));
        store(query == Query::distance ? Marcher<Query::distance>(tiles, eye, widest_m, packet).run()
                                       : Marcher<Query::horizon>(tiles, eye, widest_m, packet).run(),
              answers.subspan(first));
    }
}

}  // namespace moonsite::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace moonsite {

HWY_EXPORT(march_all);

void march(TileReader& tiles, const Anchor& anchor, Query query, float widest_m, std::span<const Ray> rays,
           std::span<float> answers) {
    assert(answers.size() == rays.size());
    HWY_DYNAMIC_DISPATCH(march_all)(tiles, anchor, query, widest_m, rays, answers);
}

}  // namespace moonsite
#endif
