#include "moonsite/terrain/features/stamp.h"

#include <ranges>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "moonsite/terrain/features/stamp.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace moonsite::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

template <class D>
HWY_INLINE auto all(D d, double value) {
    return hn::Set(d, static_cast<float>(value));
}

/// Calls `draw(d, dx, dy, x, y)` for each vector of texels in the footprint, with offsets in radii. Offsets
/// come from whole numbers of texels, which floats hold exactly, so they are the same wherever a vector
/// starts.
template <class D, class Draw>
HWY_INLINE void sweep(D d, const Window& box, const Footprint& footprint, Draw draw) {
    const ivec2 whole(floor_int(footprint.centre.x), floor_int(footprint.centre.y));
    const dvec2 fraction = footprint.centre - dvec2(whole);
    const auto scale = all(d, 1 / footprint.radius);
    for (int y = box.y; y < box.y_end(); ++y) {
        const auto dy = all(d, y - whole.y - fraction.y) * scale;
        for (int x = box.x; x < box.x_end(); x += static_cast<int>(hn::Lanes(d))) {
            draw(d, (hn::Iota(d, 0) + all(d, x - whole.x) - all(d, fraction.x)) * scale, dy, x, y);
        }
    }
}

/// Most features are a few texels wide, and would leave a wide vector mostly idle.
template <class Draw>
HWY_INLINE void sweep(const Window& window, const Footprint& footprint, Draw draw) {
    const Window box = footprint.texels().clipped(window);
    if (box.empty()) return;
    if (box.width <= 8) {  // NOLINT(bugprone-branch-clone): they differ where vectors have 16 lanes
        sweep(hn::CappedTag<float, 8>(), box, footprint, draw);
    } else {
        sweep(hn::CappedTag<float, max_lanes>(), box, footprint, draw);
    }
}

template <class Profile>
HWY_INLINE void add_radial(Raster<float>& heights, const Footprint& footprint, double depth_m,
                           Profile profile) {
    sweep(heights.window(), footprint, [&](auto d, auto dx, auto dy, int x, int y) HWY_ATTR {
        float* out = &heights.at(x, y);
        hn::StoreU(hn::MulAdd(profile(d, dx, dy), all(d, depth_m), hn::LoadU(d, out)), d, out);
    });
}

void add_fresh_crater(Raster<float>& heights, const Footprint& footprint, const FreshProfile& profile,
                      double depth_m) {
    const auto rim = static_cast<float>(profile.rim);
    const auto tail = static_cast<float>(profile.tail_scale());
    const auto end = static_cast<float>(0.9999 * square(profile.reach));
    add_radial(heights, footprint, depth_m, [=](auto d, auto dx, auto dy) HWY_ATTR {
        const auto r2 = hn::MulAdd(dx, dx, dy * dy);
        const auto bowl = r2 + all(d, rim - 1);
        const auto outside = all(d, tail) / (r2 * hn::Sqrt(r2)) + all(d, rim - tail);
        return hn::IfThenElseZero(r2 < all(d, end), hn::Min(bowl, outside));
    });
}

template <class D, class V>
HWY_INLINE V uneven_radius(D d, const Outline& outline, V dx, V dy, V radius) {
    const V inverse = all(d, 1) / hn::Max(radius, all(d, 1e-6));
    const V cosine = dx * inverse;
    const V sine = dy * inverse;
    V real = hn::Zero(d);
    V imaginary = hn::Zero(d);
    for (const auto& harmonic : std::views::reverse(outline.harmonics)) {
        const V a = real + all(d, harmonic.x);
        const V b = imaginary + all(d, harmonic.y);
        real = hn::MulSub(a, cosine, b * sine);
        imaginary = hn::MulAdd(a, sine, b * cosine);
    }
    // It fades toward the centre, where it would cut the floor into facets.
    return hn::MulAdd(hn::MulSub(real, dx, imaginary * dy), hn::Min(radius, all(d, 1)), radius);
}

void add_profile(Raster<float>& values, const Footprint& footprint, const WornProfile& profile, double scale,
                 const Outline* outline) {
    if (profile.polynomial) {
        const auto powers = *profile.polynomial;
        const auto per_r2 = static_cast<float>(2.0002 / square(profile.reach));
        add_radial(values, footprint, scale, [=](auto d, auto dx, auto dy) HWY_ATTR {
            auto r2 = hn::MulAdd(dx, dx, dy * dy);
            if (outline != nullptr) {
                const auto radius = uneven_radius(d, *outline, dx, dy, hn::Sqrt(r2));
                r2 = radius * radius;
            }
            const auto t = hn::Min(hn::MulSub(r2, all(d, per_r2), all(d, 1)), all(d, 1));
            const auto t2 = t * t;
            auto odd = all(d, powers[0]);
            auto even = all(d, powers[1]);
            for (std::size_t i = 2; i < powers.size(); i += 2) {
                odd = hn::MulAdd(odd, t2, all(d, powers[i]));
                even = hn::MulAdd(even, t2, all(d, powers[i + 1]));
            }
            return hn::MulAdd(odd, t, even) * (all(d, 1) - t);
        });
        return;
    }
    const auto knots_per_radius = static_cast<float>(1.0001 * WornProfile::knots / profile.reach);
    const float* table = profile.heights.data();
    add_radial(values, footprint, scale, [=](auto d, auto dx, auto dy) HWY_ATTR {
        const hn::RebindToSigned<decltype(d)> di;
        auto radius = hn::Sqrt(hn::MulAdd(dx, dx, dy * dy));
        if (outline != nullptr) radius = uneven_radius(d, *outline, dx, dy, radius);
        const auto position = hn::Min(radius * all(d, knots_per_radius), all(d, WornProfile::knots));
        const auto knot = hn::ConvertTo(di, position);
        const auto inner = hn::GatherIndex(d, table, knot);
        return hn::MulAdd(hn::GatherIndex(d, table + 1, knot) - inner, position - hn::ConvertTo(d, knot),
                          inner);
    });
}

template <class D, class V>
HWY_INLINE V rock_height(D d, const Cap& cap, V u, V v) {
    const V r2 = hn::Max(u * u + v * v, all(d, 1e-12));
    const V cube_real = u * (u * u - all(d, 3) * v * v);
    const V cube_imaginary = v * (all(d, 3) * u * u - v * v);
    const V outline = all(d, 1) + (cube_real * all(d, cap.lobes.x) - cube_imaginary * all(d, cap.lobes.y)) /
                                      (r2 * hn::Sqrt(r2));
    return hn::Sqrt(hn::ZeroIfNegative(all(d, 1) - r2 / (outline * outline)));
}

template <class D, class V>
HWY_INLINE V rock_height(D d, const Facets& facets, V u, V v) {
    V height = all(d, 2);
    for (const glm::vec3& plane : facets.planes) {
        height =
            hn::Min(height, hn::MulAdd(u, all(d, plane.y), hn::MulAdd(v, all(d, plane.z), all(d, plane.x))));
    }
    // Each wave is 0 at the centre, and bends the next, which hides their straight lines.
    V phase = all(d, 0.25);
    for (const auto& [wave, amplitude] : facets.buckles) {
        const V cycles =
            hn::MulAdd(u, all(d, wave.x),
                       hn::MulAdd(v, all(d, wave.y), hn::MulAdd(height - all(d, 1), all(d, wave.z), phase)));
        const V zigzag = hn::Abs(cycles - hn::Round(cycles)) - all(d, 0.25);
        height = hn::MulAdd(zigzag, all(d, 4 * amplitude), height);
        phase = hn::MulAdd(zigzag, all(d, 0.8), phase * all(d, 0.8) + all(d, 0.05));
    }
    const V within_reach = all(d, 0.99 * square(RockShape::reach * RockShape::least_aspect)) - u * u - v * v;
    return hn::Min(height, all(d, 2) * within_reach);
}

void add_rock(Raster<float>& heights, Raster<std::uint64_t>& ids, const Footprint& footprint,
              const RockShape& shape, double height_m, std::uint64_t id) {
    const Cap* cap = std::get_if<Cap>(&shape.form);
    const Facets* facets = std::get_if<Facets>(&shape.form);
    sweep(heights.window(), footprint, [&](auto d, auto dx, auto dy, int x, int y) HWY_ATTR {
        const auto u = dx * all(d, shape.u_axis.x) + dy * all(d, shape.u_axis.y);
        const auto v = dx * all(d, shape.v_axis.x) + dy * all(d, shape.v_axis.y);
        const auto rock =
            all(d, height_m) * (cap ? rock_height(d, *cap, u, v) : rock_height(d, *facets, u, v));
        float* out = &heights.at(x, y);
        std::array<float, max_lanes> before{};
        hn::StoreU(hn::LoadU(d, out), d, before.data());
        hn::StoreU(hn::Max(rock, hn::LoadU(d, out)), d, out);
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
HWY_EXPORT(add_rock);

void add_crater(Raster<float>& heights, const Footprint& footprint, const FreshProfile& profile,
                double depth_m) {
    HWY_DYNAMIC_DISPATCH(add_fresh_crater)(heights, footprint, profile, depth_m);
}

void add_profile(Raster<float>& values, const Footprint& footprint, const WornProfile& profile, double scale,
                 const Outline* outline) {
    HWY_DYNAMIC_DISPATCH(add_profile)(values, footprint, profile, scale, outline);
}

void add_rock(Raster<float>& heights, Raster<std::uint64_t>& ids, const Footprint& footprint,
              const RockShape& shape, double height_m, std::uint64_t id) {
    HWY_DYNAMIC_DISPATCH(add_rock)(heights, ids, footprint, shape, height_m, id);
}

}  // namespace moonsite
#endif
