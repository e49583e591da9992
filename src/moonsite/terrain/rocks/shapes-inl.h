// Rays against a `RadialShape`, a vector of them at a time. shaders/rocks.glsl does the same for one.
// Nothing here fuses a multiply and an add, so heights are the same on every processor.
#if defined(MOONSITE_SHAPES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef MOONSITE_SHAPES_INL
#undef MOONSITE_SHAPES_INL
#else
#define MOONSITE_SHAPES_INL
#endif

#include <glm/mat3x3.hpp>

#include "moonsite/core/lanes-inl.h"
#include "moonsite/terrain/rocks/shapes.h"

HWY_BEFORE_NAMESPACE();
namespace moonsite::HWY_NAMESPACE {

using Points = Triple<Floats>;

HWY_INLINE Floats between(Floats a, Floats b, Floats share) {
    return a + (b - a) * share;
}

HWY_INLINE Floats clamped(Floats value, float low = 0, float high = 1) {
    return min(max(value, low), high);
}

HWY_INLINE Points transformed(const glm::mat3& matrix, const Points& p) {
    const auto row = [&](int i)
                         HWY_ATTR { return p.x * matrix[0][i] + p.y * matrix[1][i] + p.z * matrix[2][i]; };
    return {row(0), row(1), row(2)};
}

/// The direction may have any length.
HWY_INLINE Floats radius_along(const RadialShape& shape, const Points& direction) {
    const Floats per_sum = 1 / (abs(direction.x) + abs(direction.y) + abs(direction.z) + 1e-12F);
    const Floats fold = max(-direction.z * per_sum, 0);
    const auto on_map = [&](Floats along) HWY_ATTR {
        constexpr float half = RadialShape::cells / 2.0F;
        const Floats unfolded = along * per_sum + select(along < 0, -fold, fold);
        // Written so that a NaN becomes 0.
        return select(unfolded > -1, min(unfolded * half + half, 2 * half - 1e-3F), 0);
    };
    const Floats u = on_map(direction.x);
    const Floats v = on_map(direction.y);
    const Ints x = floor_ints(u);
    const Ints y = floor_ints(v);
    const auto in_row = [&](int row) HWY_ATTR {
        const Ints pair =
            gather(&shape.pairs[row << RadialShape::row_bits], (y << RadialShape::row_bits) + x);
        return between(to_floats(pair & 0xffff), to_floats(pair >> 16), u - to_floats(x));
    };
    return between(in_row(0), in_row(1), v - to_floats(y)) * (1 / RadialShape::code_of_one);
}

/// How far a point is outside the surface, along the line from the centre.
HWY_INLINE Floats gap_at(const RadialShape& shape, const Points& point) {
    return sqrt(point.squared()) - radius_along(shape, point);
}

/// The part of each ray that is within a ball, in the shape's axes. Its parameter s is in metres.
struct Passage {
    /// Of the rays from s = 0 to `length_m`.
    HWY_INLINE Passage(const Points& from, const Points& step_per_m, Floats length_m, float radius)
        : origin(from), per_m(step_per_m), m_per_unit(1 / sqrt(per_m.squared())) {
        const Floats nearest = -origin.dot(per_m) * m_per_unit * m_per_unit;
        const Floats half = sqrt(max(radius * radius - at(nearest).squared(), 0)) * m_per_unit;
        entry = max(nearest - half, 0);
        exit = min(nearest + half, length_m);
    }

    HWY_INLINE Points at(Floats s) const { return origin + per_m * s; }
    HWY_INLINE Mask exists() const { return entry < exit; }

    Points origin;
    Points per_m;
    Floats m_per_unit;
    Floats entry = 0;
    Floats exit = 0;
};

/// Sphere tracing (Hart 1996): steps along each ray by a part of its gap, and by at least about its
/// footprint. `visit(s, gap, going)` returns the rays that should go on.
template <class Visit>
HWY_INLINE void trace_gaps(const RadialShape& shape, const Passage& rays, Floats footprint_m, Mask going,
                           Visit visit) {
    constexpr float safe_part = 0.7F;  // The gap exceeds the true distance where the surface is oblique.
    const Floats least_step = clamped(footprint_m / rays.m_per_unit, 0.005F, 0.1F);
    // No ray needs more, and one whose steps are lost to rounding must end too.
    constexpr int most_steps = 500;
    Floats s = rays.entry;
    for (int step = 0; step < most_steps && any(going); ++step) {
        const Floats gap = gap_at(shape, rays.at(s));
        going = visit(s, gap, going) & (s < rays.exit);
        s = min(s + max(safe_part * gap, least_step) * rays.m_per_unit, rays.exit);
    }
}

/// The s at which each of the `wanted` rays meets the shape, or else infinity.
HWY_INLINE Floats first_hit(const RadialShape& shape, const Passage& rays, Floats footprint_m, Mask wanted) {
    // Find a point outside and a later one inside. A ray that starts inside has its start as both.
    Floats outside = rays.entry;
    Floats outside_gap = 1;
    Floats inside = rays.entry;
    Floats inside_gap = 1;
    const auto bracket = [&](Floats s, Floats gap, Mask going) HWY_ATTR {
        const Mask is_outside = going & (gap > 0);
        const Mask is_inside = going & !is_outside;
        outside = select(is_outside, s, outside);
        outside_gap = select(is_outside, gap, outside_gap);
        inside = select(is_inside, s, inside);
        inside_gap = select(is_inside, gap, inside_gap);
        return is_outside;
    };
    trace_gaps(shape, rays, footprint_m, wanted, bracket);
    const Mask hit = inside_gap <= 0;
    if (!any(hit)) return HUGE_VALF;

    // Close in by false position.
    const auto crossing = [&]() HWY_ATTR {
        return select(hit, between(outside, inside, outside_gap / (outside_gap - inside_gap)), 0);
    };
    bracket(crossing(), gap_at(shape, rays.at(crossing())), hit);
    return select(hit, crossing(), HUGE_VALF);
}

/// From -1 to 1, with an RMS of 0.37.
struct Noise {
    Floats value;
    Points gradient;
};

/// Random values on the whole numbers, smoothly interpolated.
HWY_INLINE Noise lattice_noise(const Points& point) {
    constexpr std::array strides{0x1b873593, 0x68e31da5, 0x2545f491};
    const Triple<Ints> cell{floor_ints(point.x), floor_ints(point.y), floor_ints(point.z)};
    const Ints first = cell.x * strides[0] + cell.y * strides[1] + cell.z * strides[2];
    const auto corner = [&](int x, int y, int z) HWY_ATTR {
        const Ints key = first + x * strides[0] + y * strides[1] + z * strides[2];
        return to_floats((key ^ key >> 15) * 0x2c1b3c6d) * 0x1p-31F;
    };
    const Points within = point - Points{to_floats(cell.x), to_floats(cell.y), to_floats(cell.z)};
    const auto ease = [](Floats f) HWY_ATTR { return f * f * (3 - 2 * f); };
    const auto ease_slope = [](Floats f) HWY_ATTR { return 6 * f * (1 - f); };

    // Interpolate along x, then y, then z, carrying the differences along.
    const auto along_x = [&](int y, int z) HWY_ATTR {
        const Floats rise = corner(1, y, z) - corner(0, y, z);
        return Noise{corner(0, y, z) + rise * ease(within.x), {rise * ease_slope(within.x), 0, 0}};
    };
    const auto blend = [&](const Noise& low, const Noise& high, Floats f, const Points& axis) HWY_ATTR {
        return Noise{between(low.value, high.value, ease(f)),
                     low.gradient + (high.gradient - low.gradient) * ease(f) +
                         axis * ((high.value - low.value) * ease_slope(f))};
    };
    const auto along_y = [&](int z)
                             HWY_ATTR { return blend(along_x(0, z), along_x(1, z), within.y, {0, 1, 0}); };
    return blend(along_y(0), along_y(1), within.z, {0, 0, 1});
}

/// A rotation that keeps the lattices of successive octaves from lining up.
inline const glm::mat3 octave_turn(0, 0.8F, 0.6F, -0.8F, 0.36F, -0.48F, -0.6F, -0.48F, 0.64F);

}  // namespace moonsite::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
