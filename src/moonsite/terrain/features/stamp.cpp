#include "moonsite/terrain/features/stamp.h"

#include <ranges>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "moonsite/terrain/features/stamp.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "moonsite/terrain/relief/cosine-inl.h"

HWY_BEFORE_NAMESPACE();
namespace moonsite::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

// Shapes are stretched by a part in ten thousand, so that rounding leaves nothing of them at their reach.
constexpr double just_under = 0.9999;
constexpr double just_over = 1.0001;

/// A vector with `value` in every lane.
template <class D>
HWY_INLINE auto splat(D d, double value) {
    return hn::Set(d, static_cast<float>(value));
}

/// a b + c d, rounded at each step. `MulAdd` rounds once, where the processor can.
template <class V>
HWY_INLINE V sum_of_products(V a, V b, V c, V d) {
    return hn::Add(hn::Mul(a, b), hn::Mul(c, d));
}

template <class V>
HWY_INLINE V squared_length(V x, V y) {
    return hn::MulAdd(x, x, hn::Mul(y, y));
}

/// The columns of `box` that hold a row of the footprint. Only in a wide one is it worth leaving the corners
/// out.
HWY_INLINE std::pair<int, int> columns_in_row(const Window& box, const Footprint& footprint, int y) {
    constexpr int wide = 24;
    if (box.width < wide) return {box.x, box.x_end()};
    const double half =
        std::sqrt(std::max(square(footprint.radius * footprint.reach) - square(y - footprint.centre.y), 0.0));
    return {std::max(box.x, floor_int(footprint.centre.x - half)),
            std::min(box.x_end(), ceil_int(footprint.centre.x + half))};
}

/// Calls `draw(d, dx, dy, x, y)` for each vector of texels in the footprint, with offsets in radii. Offsets
/// come from whole numbers of texels, which floats hold exactly, so they are the same wherever a vector
/// starts.
template <class D, class Draw>
HWY_INLINE void sweep(D d, const Window& box, const Footprint& footprint, Draw draw) {
    const ivec2 whole(floor_int(footprint.centre.x), floor_int(footprint.centre.y));
    const dvec2 fraction = footprint.centre - dvec2(whole);
    const auto radii_per_texel = splat(d, 1 / footprint.radius);
    for (int y = box.y; y < box.y_end(); ++y) {
        const auto dy = hn::Mul(splat(d, y - whole.y - fraction.y), radii_per_texel);
        const auto [first, end] = columns_in_row(box, footprint, y);
        for (int x = first; x < end; x += static_cast<int>(hn::Lanes(d))) {
            const auto columns = hn::Add(hn::Iota(d, 0), splat(d, x - whole.x));
            draw(d, hn::Mul(hn::Sub(columns, splat(d, fraction.x)), radii_per_texel), dy, x, y);
        }
    }
}

/// Most features are a few texels wide, and would leave a wide vector mostly idle.
template <class Draw>
HWY_INLINE void sweep(const Window& window, const Footprint& footprint, Draw draw) {
    constexpr int few_lanes = 8;
    assert(footprint.radius > 0);
    const Window box = footprint.texels().clipped(window);
    if (box.empty()) return;
    if (box.width <= few_lanes) {  // NOLINT(bugprone-branch-clone): they differ where vectors have 16 lanes
        sweep(hn::CappedTag<float, few_lanes>(), box, footprint, draw);
    } else {
        sweep(hn::CappedTag<float, max_lanes>(), box, footprint, draw);
    }
}

/// Adds `scale` times `shape(d, dx, dy)`, which must be 0 outside the footprint: vectors run past its edge.
template <class Shape>
HWY_INLINE void add_shape(Raster<float>& values, const Footprint& footprint, double scale, Shape shape) {
    sweep(values.window(), footprint, [&](auto d, auto dx, auto dy, int x, int y) HWY_ATTR {
        float* out = &values.at(x, y);
        hn::StoreU(hn::MulAdd(shape(d, dx, dy), splat(d, scale), hn::LoadU(d, out)), d, out);
    });
}

void add_fresh_crater(Raster<float>& heights, const Footprint& footprint, const FreshProfile& profile,
                      double depth_m) {
    assert(profile.is_parabolic());
    const auto rim = static_cast<float>(profile.rim);
    const auto tail = static_cast<float>(profile.tail_scale());
    const auto last_r2 = static_cast<float>(just_under * square(profile.reach));
    add_shape(heights, footprint, depth_m, [=](auto d, auto dx, auto dy) HWY_ATTR {
        // The bowl rises and the skirt falls, and they cross at the rim, so the lower is the right one.
        const auto r2 = squared_length(dx, dy);
        const auto bowl = hn::Add(r2, splat(d, rim - 1));
        const auto skirt = hn::Add(hn::Div(splat(d, tail), hn::Mul(r2, hn::Sqrt(r2))), splat(d, rim - tail));
        return hn::IfThenElseZero(hn::Lt(r2, splat(d, last_r2)), hn::Min(bowl, skirt));
    });
}

/// The radius at which to read a round profile so that it takes the outline.
template <class D, class V>
HWY_INLINE V uneven_radius(D d, const Outline& outline, V dx, V dy, V radius) {
    const V inverse = hn::Div(splat(d, 1), hn::Max(radius, splat(d, 1e-6)));
    const V cosine = hn::Mul(dx, inverse);
    const V sine = hn::Mul(dy, inverse);

    // Horner's rule in the complex number e^iθ sums the harmonics with no trigonometry.
    V real = hn::Zero(d);
    V imaginary = hn::Zero(d);
    for (const auto& harmonic : std::views::reverse(outline.harmonics)) {
        const V a = hn::Add(real, splat(d, harmonic.x));
        const V b = hn::Add(imaginary, splat(d, harmonic.y));
        real = hn::MulSub(a, cosine, hn::Mul(b, sine));
        imaginary = hn::MulAdd(a, sine, hn::Mul(b, cosine));
    }
    const V push = hn::MulSub(real, dx, hn::Mul(imaginary, dy));

    // It fades toward the centre, where it would cut the floor into facets.
    return hn::MulAdd(push, hn::Min(radius, splat(d, 1)), radius);
}

template <class D, class V>
HWY_INLINE V evaluated(D d, const std::array<float, 12>& powers, float t_per_r2, V r2) {
    const V one = splat(d, 1);
    const V t = hn::Min(hn::MulSub(r2, splat(d, t_per_r2), one), one);

    // Odd and even powers are two chains that the processor runs side by side.
    const V t2 = hn::Mul(t, t);
    V odd = splat(d, powers[0]);
    V even = splat(d, powers[1]);
    for (std::size_t i = 2; i < powers.size(); i += 2) {
        odd = hn::MulAdd(odd, t2, splat(d, powers[i]));
        even = hn::MulAdd(even, t2, splat(d, powers[i + 1]));
    }
    return hn::Mul(hn::MulAdd(odd, t, even), hn::Sub(one, t));
}

HWY_INLINE void add_polynomial_profile(Raster<float>& values, const Footprint& footprint,
                                       const WornProfile& profile, double scale, const Outline* outline) {
    const auto powers = *profile.polynomial;
    const auto t_per_r2 = static_cast<float>(2 * just_over / square(profile.reach));
    add_shape(values, footprint, scale, [=](auto d, auto dx, auto dy) HWY_ATTR {
        auto r2 = squared_length(dx, dy);
        if (outline != nullptr) {
            const auto radius = uneven_radius(d, *outline, dx, dy, hn::Sqrt(r2));
            r2 = hn::Mul(radius, radius);
        }
        return evaluated(d, powers, t_per_r2, r2);
    });
}

template <class D, class V>
HWY_INLINE V looked_up(D d, const float* table, float knots_per_radius, V radius) {
    const hn::RebindToSigned<D> di;
    const V position = hn::Min(hn::Mul(radius, splat(d, knots_per_radius)), splat(d, WornProfile::knots));
    const auto knot = hn::ConvertTo(di, position);
    const V inner = hn::GatherIndex(d, table, knot);
    const V outer = hn::GatherIndex(d, table + 1, knot);
    return hn::MulAdd(hn::Sub(outer, inner), hn::Sub(position, hn::ConvertTo(d, knot)), inner);
}

HWY_INLINE void add_tabulated_profile(Raster<float>& values, const Footprint& footprint,
                                      const WornProfile& profile, double scale, const Outline* outline) {
    const auto knots_per_radius = static_cast<float>(just_over * WornProfile::knots / profile.reach);
    const float* table = profile.heights.data();
    add_shape(values, footprint, scale, [=](auto d, auto dx, auto dy) HWY_ATTR {
        auto radius = hn::Sqrt(squared_length(dx, dy));
        if (outline != nullptr) radius = uneven_radius(d, *outline, dx, dy, radius);
        return looked_up(d, table, knots_per_radius, radius);
    });
}

/// (1 - x2)^2 where that falls, and then 0.
template <class D, class V>
HWY_INLINE V bump(D d, V x2) {
    const V inside = hn::ZeroIfNegative(hn::Sub(splat(d, 1), x2));
    return hn::Mul(inside, inside);
}

/// The shift that turns the wall into steps. `wander` makes them split and join, and `fading` come and go.
template <class D, class V>
HWY_INLINE V terrace_shift(D d, float terracing, V radius, V wander, V fading) {
    constexpr double mid_wall = 0.74;
    constexpr double half_wall = 0.33;
    const V across = hn::Mul(hn::Sub(radius, splat(d, mid_wall)), splat(d, 1 / half_wall));
    const V steps = cosine_of_turns(d, hn::MulAdd(radius, splat(d, Lumps::terraces_per_radius), wander));
    const V strength = hn::MulAdd(cosine_of_turns(d, fading), splat(d, 0.45), splat(d, 0.65));
    return hn::Mul(hn::Mul(steps, bump(d, hn::Mul(across, across))),
                   hn::Mul(strength, splat(d, terracing / (2 * pi * Lumps::terraces_per_radius))));
}

/// Moves `radius`, and returns the lift. `outward` is the radius over the lumps' reach.
template <class D, class V>
HWY_INLINE V apply_lumps(D d, const Lumps& lumps, V dx, V dy, V outward, V& radius) {
    // Sum the waves and the bulges.
    V shift = hn::Zero(d);
    V lift = hn::Zero(d);
    const auto add = [&](V amount, const auto& part) HWY_ATTR {
        shift = hn::MulAdd(amount, splat(d, part.shift), shift);
        lift = hn::MulAdd(amount, splat(d, part.lift), lift);
    };
    for (const Lumps::Wave& wave : lumps.waves) {
        const V along_y = hn::MulAdd(dy, splat(d, wave.cycles.y), splat(d, wave.phase));
        add(cosine_of_turns(d, hn::MulAdd(dx, splat(d, wave.cycles.x), along_y)), wave);
    }
    for (const Lumps::Bulge& bulge : lumps.bulges) {
        const V apart2 =
            squared_length(hn::Sub(dx, splat(d, bulge.centre.x)), hn::Sub(dy, splat(d, bulge.centre.y)));
        add(bump(d, hn::Mul(apart2, splat(d, bulge.per_radius2))), bulge);
    }

    // They are whole half way out, which is on the upper wall, and gone at the reach.
    const V envelope = hn::Mul(
        bump(d, outward), hn::MulAdd(hn::Mul(outward, outward), splat(d, 16), splat(d, lumps.at_centre)));
    radius = hn::Abs(hn::MulAdd(shift, envelope, radius));
    if (lumps.terracing > 0) {
        constexpr double turns_per_unit = 9;
        const V turns = splat(d, turns_per_unit);
        radius = hn::Add(
            radius, terrace_shift(d, lumps.terracing, radius, hn::Mul(lift, turns), hn::Mul(shift, turns)));
    }
    return hn::Mul(lift, envelope);
}

void add_lumpy_profile(Raster<float>& values, const Footprint& footprint, const WornProfile& profile,
                       double scale, const Outline& outline, const Lumps& lumps) {
    assert(footprint.reach >= profile.reach);
    const auto per_reach = static_cast<float>(just_over / std::min(profile.reach, Lumps::reach));
    const auto t_per_r2 = static_cast<float>(2 * just_over / square(profile.reach));
    const auto knots_per_radius = static_cast<float>(just_over * WornProfile::knots / profile.reach);
    add_shape(values, footprint, scale, [&](auto d, auto dx, auto dy) HWY_ATTR {
        auto radius = uneven_radius(d, outline, dx, dy, hn::Sqrt(squared_length(dx, dy)));
        const auto outward = hn::Mul(radius, splat(d, per_reach));
        auto lift = hn::Zero(d);
        if (!hn::AllTrue(d, hn::Ge(outward, splat(d, 1))))
            lift = apply_lumps(d, lumps, dx, dy, outward, radius);
        return hn::Add(lift, profile.polynomial
                                 ? evaluated(d, *profile.polynomial, t_per_r2, hn::Mul(radius, radius))
                                 : looked_up(d, profile.heights.data(), knots_per_radius, radius));
    });
}

void add_profile(Raster<float>& values, const Footprint& footprint, const WornProfile& profile, double scale,
                 const Outline* outline) {
    assert(footprint.reach >= profile.reach);
    if (profile.polynomial) {
        add_polynomial_profile(values, footprint, profile, scale, outline);
    } else {
        add_tabulated_profile(values, footprint, profile, scale, outline);
    }
}

template <class D, class V>
HWY_INLINE V rock_height(D d, const Cap& cap, V u, V v) {
    const V one = splat(d, 1);
    const V three = splat(d, 3);
    const V r2 = hn::Max(sum_of_products(u, u, v, v), splat(d, 1e-12));

    // Three lobes, from the cube of u + iv.
    const V cube_real = hn::Mul(u, hn::Sub(hn::Mul(u, u), hn::Mul(hn::Mul(three, v), v)));
    const V cube_imaginary = hn::Mul(v, hn::Sub(hn::Mul(hn::Mul(three, u), u), hn::Mul(v, v)));
    const V lobes = sum_of_products(cube_real, splat(d, cap.lobes.x), cube_imaginary, splat(d, -cap.lobes.y));
    const V outline = hn::Add(one, hn::Div(lobes, hn::Mul(r2, hn::Sqrt(r2))));

    // Half an ellipsoid over that outline.
    return hn::Sqrt(hn::ZeroIfNegative(hn::Sub(one, hn::Div(r2, hn::Mul(outline, outline)))));
}

template <class D, class V>
HWY_INLINE V rock_height(D d, const Facets& facets, V u, V v) {
    // Cut a block down by each plane.
    constexpr double uncut_height = 2;
    V height = splat(d, uncut_height);
    for (const auto& [at_centre, gradient] : facets.planes) {
        const V along_v = hn::MulAdd(v, splat(d, gradient.y), splat(d, at_centre));
        height = hn::Min(height, hn::MulAdd(u, splat(d, gradient.x), along_v));
    }

    // Buckle it. Each zigzag is 0 at the centre, and bends the next, which hides their straight lines.
    constexpr double zero_crossing = 0.25;  // in cycles; also the zigzag's amplitude
    constexpr double bending = 0.8;
    constexpr double phase_restored = 0.05;  // (1 - bending) * zero_crossing
    V phase = splat(d, zero_crossing);
    for (const auto& [wave, amplitude] : facets.buckles) {
        const V from_depth = hn::MulAdd(hn::Sub(height, splat(d, 1)), splat(d, wave.z), phase);
        const V cycles = hn::MulAdd(u, splat(d, wave.x), hn::MulAdd(v, splat(d, wave.y), from_depth));
        const V zigzag = hn::Sub(hn::Abs(hn::Sub(cycles, hn::Round(cycles))), splat(d, zero_crossing));
        height = hn::MulAdd(zigzag, splat(d, amplitude / zero_crossing), height);
        const V relaxed = hn::Add(hn::Mul(phase, splat(d, bending)), splat(d, phase_restored));
        phase = hn::MulAdd(zigzag, splat(d, bending), relaxed);
    }

    // Keep it under a paraboloid that meets the ground just inside the footprint.
    constexpr double last_r2 = 0.99 * square(RockShape::reach * RockShape::least_aspect);
    const V within_reach = hn::Sub(hn::Sub(splat(d, last_r2), hn::Mul(u, u)), hn::Mul(v, v));
    return hn::Min(height, hn::Mul(splat(d, uncut_height), within_reach));
}

void add_rock(Raster<float>& heights, Raster<std::uint64_t>& ids, const Footprint& footprint,
              const RockShape& shape, double height_m, std::uint64_t id) {
    assert(ids.empty() || ids.window() == heights.window());
    const Cap* cap = std::get_if<Cap>(&shape.form);
    const Facets* facets = std::get_if<Facets>(&shape.form);
    sweep(heights.window(), footprint, [&](auto d, auto dx, auto dy, int x, int y) HWY_ATTR {
        const auto u = sum_of_products(dx, splat(d, shape.u_axis.x), dy, splat(d, shape.u_axis.y));
        const auto v = sum_of_products(dx, splat(d, shape.v_axis.x), dy, splat(d, shape.v_axis.y));
        const auto unit = cap ? rock_height(d, *cap, u, v) : rock_height(d, *facets, u, v);
        float* out = &heights.at(x, y);
        std::array<float, max_lanes> before{};
        hn::StoreU(hn::LoadU(d, out), d, before.data());
        hn::StoreU(hn::Max(hn::Mul(splat(d, height_m), unit), hn::LoadU(d, out)), d, out);
        if (ids.empty()) return;
        for (int lane = 0; lane < static_cast<int>(hn::Lanes(d)); ++lane) {
            if (out[lane] > before[lane]) ids.at(x + lane, y) = id;
        }
    });
}

}  // namespace moonsite::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace moonsite {

HWY_EXPORT(add_fresh_crater);
HWY_EXPORT(add_profile);
HWY_EXPORT(add_lumpy_profile);
HWY_EXPORT(add_rock);

void add_crater(Raster<float>& heights, const Footprint& footprint, const FreshProfile& profile,
                double depth_m) {
    HWY_DYNAMIC_DISPATCH(add_fresh_crater)(heights, footprint, profile, depth_m);
}

void add_profile(Raster<float>& values, const Footprint& footprint, const WornProfile& profile, double scale,
                 const Outline* outline) {
    HWY_DYNAMIC_DISPATCH(add_profile)(values, footprint, profile, scale, outline);
}

void add_lumpy_profile(Raster<float>& values, const Footprint& footprint, const WornProfile& profile,
                       double scale, const Outline& outline, const Lumps& lumps) {
    HWY_DYNAMIC_DISPATCH(add_lumpy_profile)(values, footprint, profile, scale, outline, lumps);
}

void add_rock(Raster<float>& heights, Raster<std::uint64_t>& ids, const Footprint& footprint,
              const RockShape& shape, double height_m, std::uint64_t id) {
    HWY_DYNAMIC_DISPATCH(add_rock)(heights, ids, footprint, shape, height_m, id);
}

}  // namespace moonsite
#endif
