// A crater's height against radius, in units of its fresh depth and its fresh radius.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "moonsite/config/config.h"

namespace moonsite {

/// Wider craters collapse into flat floors and central peaks.
inline constexpr double least_complex_m = 15e3;

/// A bowl, and a rim that falls as the inverse cube of radius to nothing at `reach`.
struct FreshProfile {
    double rim;
    double reach;
    double straightness =
        0;  ///< The bowl is a parabola at 0, and otherwise a hyperbola: a cone beyond 1 / this radii.
    bool complex = false;  ///< Then the bowl is a wall round a flat floor, with a peak in the middle.

    bool is_parabolic() const { return straightness == 0 && !complex; }

    /// Outside the bowl the height is `tail_scale() * (r^-3 - reach^-3)`.
    double tail_scale() const { return rim / (1 - 1 / (reach * reach * reach)); }
    double height(double radius) const;

    /// Negative: the rim holds less than the bowl lost. Wear does not change it.
    double volume() const;
};

/// A function of radius, tabulated from the centre to `reach`, where it is exactly 0.
struct WornProfile {
    static constexpr int knots = 256;

    double reach = 0;
    std::array<float, knots + 2> heights{};

    /// If it is smooth enough, the same as (1 - t) times a polynomial in t = 2 (radius / reach)^2 - 1,
    /// highest power first. Vectors evaluate that several times faster than they gather from a table.
    std::optional<std::array<float, 12>> polynomial{};

    /// Of `value(radius)`, fitted.
    template <class Function>
    static WornProfile tabulated(double reach, Function value) {
        WornProfile profile{.reach = reach};
        for (int knot = 0; knot < knots; ++knot)
            profile.heights[knot] = static_cast<float>(value(reach * knot / knots));
        profile.fit();
        return profile;
    }

    /// Sets `polynomial`, if one is within 0.4 % of the table's range everywhere.
    void fit();

    double height(double radius) const;

    /// The radius of its highest point, and that point's height above its lowest.
    double crest_radius() const;
    double depth() const;
};

/// Wear is diffusion (Fassett and Thomson 2014), so shape depends only on wear = diffusivity * age /
/// diameter^2. A Gaussian blur of width s is more of the same, s^2 / (2 diameter^2), so these tables also
/// anti-alias.
class CraterProfiles {
public:
    static constexpr double least_wear = 1e-4;
    static constexpr double most_wear = 0.25;

    explicit CraterProfiles(const CraterConfig& law, bool complex = false);

    const FreshProfile& fresh() const { return fresh_; }

    double volume() const { return volume_; }

    /// The nearest table; they are 4 % apart in wear.
    const WornProfile& worn(double wear) const;

    /// The furthest that any profile with up to this much wear reaches.
    double reach_up_to(double wear) const;

private:
    FreshProfile fresh_;
    double volume_;
    std::vector<WornProfile> tables_;
};

}  // namespace moonsite
