// The reference scene's nineteen views, aimed to suit any site.
#pragma once

#include "moonsite/geo/times_of_day.h"
#include "moonsite/scene/scene.h"
#include "moonsite/site/rover.h"
#include "moonsite/site/site.h"

namespace moonsite {

/// OpenSpace's sliders run from 0 to 1, so a view's exposure counts millionfolds of gain.
inline double gain_of(double exposure) {
    return std::pow(10, 6 * exposure);
}

inline double exposure_of(double gain) {
    return std::log10(gain) / 6;
}

struct Lighting {
    double exposure;
    double sun;
    double earth;
    double lamp;

    double gain() const { return gain_of(exposure); }
};

/// The camera looks from `focus + offset` at `focus`, which is its anchor in OpenSpace.
struct Pose {
    bool from_orbit;  ///< Then it is in Moon-fixed axes from the Moon's centre; otherwise in site axes from
                      ///< the rover.
    dvec3 focus;
    dvec3 offset;
};

struct View {
    std::string id;
    std::string key;
    std::string title;
    Moment moment;
    Mode mode;
    Lighting lighting;
    bool driving;
    Pose pose;
};

/// `scene` with the view's switches, lamp, exposure and mode.
Scene lit_as(const View& view, const LightConfig& light, Scene scene);

struct Tour {
    TimesOfDay times;
    std::vector<View> views;
    std::vector<Instant> departures;  ///< When the rover sets off: once for each time of day.

    /// In any letter case. Throws InputError if there is no such view.
    const View& named(std::string_view id) const;
};

Tour plan_tour(const Site& site, const RoverPath& path);

}  // namespace moonsite
