// An exposure that follows the light. It comes from where the camera and the lights are, and not from a
// picture, so it is smooth, has no memory, and is the same in every channel of a dome.
// lua/bundle/exposure.asset does the same sum live, from these constants.
#pragma once

#include <array>

#include "moonsite/scene/scene.h"

namespace moonsite {

/// OpenSpace's sliders run from 0 to 1, so an exposure counts millionfolds of gain.
inline double gain_of(double exposure) {
    return std::pow(10, 6 * exposure);
}

inline double exposure_of(double gain) {
    return std::log10(gain) / 6;
}

struct AutoExposure {
    /// Lit ground of the `usual` radiance is exposed to `middle_grey`, and dimmer ground stays a little
    /// dimmer.
    static constexpr double middle_grey = 0.21;
    static constexpr double usual_radiance = 0.03;
    static constexpr double adaptation = 0.95;
    static constexpr double darkest_radiance = 5e-7;

    /// The sine of the angle below level at which a standing eye sees most of its ground.
    static constexpr double least_depression = 0.3;

    /// The slopes that a low light still reaches lean toward it. The eye sees the steepest of them when the
    /// light is behind it, and then they lean by about this sine.
    static constexpr double lean = 0.07;

    /// A dome looks every way at once, so the view's own phase counts only by this much beside a middling
    /// one.
    static constexpr double phase_weight = 0.7;

    /// From higher up, lit ground is in view further into the night: by half a right angle at this height.
    static constexpr double half_dip_m = 500e3;

    /// From far away most of what is in view is highland, and this much brighter than the site is taken to
    /// be.
    static constexpr double globe_albedo = 2.2;

    /// A light stops counting between these angles below level, where even the peaks have lost it. The lamp
    /// brings that forward, since the ground at hand is then the subject.
    static constexpr double dusk_deg = 1.5;
    static constexpr double dark_deg = 3;
    static constexpr double lamp_advance_deg = 1.8;
    static constexpr double set_light = 1e-6;

    static constexpr double phase_step_deg = 15;

    AutoExposure(const LightConfig& light, double eye_height_m, const SiteFrame& frame);

    double exposure(const Scene& scene) const;

    /// The soil's radiance factor at each step of phase from 0 to 180 degrees, with the light and the eye
    /// equally high. The ends are held level: a wide view is never all at opposition, or all against the
    /// light.
    std::array<double, 13> phase_curve{};
    double origin_radius_m;
    double full_earth;  ///< Irradiance.
    double lamp_pool;   ///< The radiance of the ground that the rover's lamp lights.
};

}  // namespace moonsite
