// Solid rocks as the tracer's rays meet them. Positions are on the map, from the eye's own place.
#if defined(MOONSITE_ROCKS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef MOONSITE_ROCKS_INL
#undef MOONSITE_ROCKS_INL
#else
#define MOONSITE_ROCKS_INL
#endif

#include "moonsite/terrain/rocks/shapes-inl.h"
#include "moonsite/tracer/map-inl.h"

HWY_BEFORE_NAMESPACE();
namespace moonsite::HWY_NAMESPACE {

HWY_INLINE Points normalised(const Points& vector) {
    return vector * (1 / sqrt(vector.squared()));
}

HWY_INLINE Points select(Mask where, const Points& yes, const Points& no) {
    return {select(where, yes.x, no.x), select(where, yes.y, no.y), select(where, yes.z, no.z)};
}

HWY_INLINE Points from_eye(const dvec3& place, const EyeOnMap& eye) {
    const vec3 offset = place - dvec3(eye.map(), eye.height_m());
    return {offset.x, offset.y, offset.z};
}

HWY_INLINE Mask is_within(const Box& box, const EyeOnMap& eye, const Points& point, Floats margin_m) {
    const Points above = point - from_eye(box.min, eye);
    const Points below = from_eye(box.max, eye) - point;
    return min(min(min(above.x, above.y), min(below.x, below.y)), below.z) > -margin_m;
}

/// A rock's shadow has a penumbra out to this many times its own size.
inline constexpr float penumbra_reach = 1.15F;

/// Straight stretches of rays.
struct RockRays {
    Points start;
    Points per_m;
    Floats length_m;

    HWY_INLINE Mask reach_down_to(double above_eye_m) const {
        return start.z + min(per_m.z * length_m, 0) < static_cast<float>(above_eye_m);
    }

    /// A quick test: the line passes the rock's circle on the map, and the stretch comes below its top.
    HWY_INLINE Mask may_touch(const SolidRock& solid, const EyeOnMap& eye) const {
        const Points centre = from_eye(solid.centre, eye);
        const Floats aside = (centre.x - start.x) * per_m.y - (centre.y - start.y) * per_m.x;
        const auto radius_m = static_cast<float>(SolidRock::reach / 2 * solid.rock.diameter_m);
        return (abs(aside) < radius_m) &
               reach_down_to(solid.bounds.max.z + (penumbra_reach - 1) * solid.unit_m - eye.height_m());
    }
};

/// What shading needs of points on rocks.
struct RockPoints {
    Points normal{0, 0, 0};
    Points outward{0, 0, 0};
    Floats sunk_m = 0;  ///< How far `outward` a ray must start to be clear of the surface.
    Floats albedo =
        0;            ///< Relative to an average rock's, or on dust to the soil's. 0 where there is no rock.
    Floats bare = 0;  ///< From 0 under dust to 1.

    HWY_INLINE void take(Mask where, const RockPoints& other) {
        *this = {select(where, other.normal, normal), select(where, other.outward, outward),
                 select(where, other.sunk_m, sunk_m), select(where, other.albedo, albedo),
                 select(where, other.bare, bare)};
    }
};

/// Bumps, pits and speckle, in every octave that a footprint resolves. shaders/rocks.glsl has the same. The
/// numbers are assumed, and give the contrast that rock faces have in Apollo photographs.
struct RockTexture {
    /// `place` and `footprint` are in diameters.
    HWY_INLINE RockTexture(Points place, Floats footprint, Mask wanted) {
        constexpr int most_octaves = 10;
        float cell = 0.3F;
        glm::mat3 turn(1);
        for (int octave = 0; octave < most_octaves && any(wanted & (footprint < cell)); ++octave) {
            turn = octave_turn * turn;
            const Noise noise = lattice_noise(transformed(turn, place) * (1 / cell));
            const Floats resolved = clamped(cell / footprint - 1);
            // The shape has the relief of the first octave. The highest values of the rest become pits.
            const Floats pit = octave < 2 ? 0 : clamped(6 * (noise.value - 0.5F));
            const Floats steepness = octave < 1 ? 0 : 0.14F - 0.55F * pit;
            slope = slope + transformed(glm::transpose(turn), noise.gradient) * (steepness * resolved);
            shade = shade + (0.105F * noise.value - 0.25F * pit) * resolved;
            if (octave < 4) blotch = blotch + noise.value * resolved;
            cell /= 2;
        }
    }

    Points slope{0, 0, 0};
    Floats shade = 0;
    Floats blotch = 0;  ///< The broader octaves, with an RMS of 0.7.
};

/// A rock that the next level lacks sinks into the soil as that level takes over.
class RockInLevel {
public:
    HWY_INLINE RockInLevel(const SolidRock& solid, const EyeOnMap& eye, const TileCache& cache, int level)
        : centre_(from_eye(solid.centre, eye)), solid_(&solid), cache_(&cache), level_(level) {}

    /// Along each ray to the rock, or `never`.
    HWY_INLINE Floats distance_m(const RockRays& rays, Floats footprint_m, Mask wanted) const {
        const Passage passage = passage_of(rays, footprint_m, 1);
        return first_hit(*solid_->shape, passage, footprint_m, wanted & passage.exists());
    }

    /// The answer to `Query::horizon`, for rays that aim at the middle of the light and have come `t` metres.
    HWY_INLINE Floats lift(const RockRays& rays, Floats footprint_m, Floats t, Floats most_lift,
                           Mask wanted) const {
        const Passage passage = passage_of(rays, footprint_m, penumbra_reach);
        Floats lift = 0;
        trace_gaps(*solid_->shape, passage, max(footprint_m, 0.02F * solid_->unit_m),
                   wanted & passage.exists(), [&](Floats s, Floats gap, Mask going) HWY_ATTR {
                       const Floats needed = 0.5F * most_lift - gap * solid_->unit_m / (t + s + 1e-9F);
                       lift = select(going, max(lift, needed), lift);
                       return going & (lift <= most_lift);
                   });
        return lift;
    }

    HWY_INLINE Floats gap_m(const Points& point, Floats footprint_m) const {
        return gap_at(*solid_->shape, in_shape(point, footprint_m)) * solid_->unit_m;
    }

    HWY_INLINE RockPoints surface_at(const Points& point, Floats footprint_m, Mask wanted) const {
        // The gradient of the gap, from a tetrahedron as wide as the footprint, or as the shape's own cells.
        const Points at = in_shape(point, footprint_m);
        const Floats step = clamped(0.3F * footprint_m / solid_->unit_m, 0.008F, 0.15F);
        Points gradient{0, 0, 0};
        for (const Points& corner :
             {Points{1, 1, 1}, Points{1, -1, -1}, Points{-1, 1, -1}, Points{-1, -1, 1}})
            gradient = gradient + corner * gap_at(*solid_->shape, at + corner * step);
        const Points normal = normalised(transformed(glm::transpose(solid_->to_shape), gradient));

        const auto per_diameter = static_cast<float>(1 / solid_->rock.diameter_m);
        const Floats own_place = 0.37F * static_cast<float>(solid_->texture_variant());
        const Points offset = point - centre_;
        const RockTexture texture(offset * per_diameter + Points{own_place, own_place, 0},
                                  footprint_m * per_diameter, wanted);

        // Dust reaches a ragged line above the foot, and lies on the tops of worn rocks.
        const Floats above_foot = (at.z - solid_->foot) * (solid_->unit_m * per_diameter);
        const float wear = static_cast<float>(solid_->shape_number) / rock_shape_count;
        const Floats on_top = clamped(2 * (normal.z - 1) + wear + 0.2F * texture.blotch, 0, 0.6F);
        const Floats bare = clamped(6 * above_foot - 0.3F * texture.blotch) * (1 - on_top);

        // Along the line from the centre, a gap of the whole radius is the whole offset.
        const Floats radius = sqrt(at.squared());
        const Floats clear = 0.1F * step - gap_at(*solid_->shape, at);
        const Points from_centre = transformed(glm::inverse(solid_->to_shape), at);
        const Floats reach_m = sqrt(from_centre.squared());
        return {
            .normal = normal - texture.slope + normal * normal.dot(texture.slope),
            .outward = from_centre * (1 / reach_m),
            .sunk_m = clear / radius * reach_m,
            .albedo = between(1, solid_->albedo, bare) * max(1 + texture.shade * (0.6F + 0.4F * bare), 0.3F),
            .bare = bare};
    }

private:
    HWY_INLINE Points in_shape(const Points& point, Floats footprint_m) const {
        Points offset = point - centre_;
        if (solid_->rock.diameter_m < 2 * Rocks::least_texels * cache_->lattice(level_).texel_m)
            offset.z =
                offset.z + blend_of(*cache_, level_, footprint_m) * static_cast<float>(solid_->rock.height_m);
        return transformed(solid_->to_shape, offset);
    }

    HWY_INLINE Passage passage_of(const RockRays& rays, Floats footprint_m, float radius) const {
        return {in_shape(rays.start, footprint_m), transformed(solid_->to_shape, rays.per_m), rays.length_m,
                radius};
    }

    Points centre_;
    const SolidRock* solid_;
    const TileCache* cache_;
    int level_;
};

}  // namespace moonsite::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
