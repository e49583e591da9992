// The reference scene's nineteen views, aimed to suit any site.
#pragma once

#include "moonsite/geo/times_of_day.h"
#include "moonsite/scene/auto_exposure.h"
#include "moonsite/site/rover.h"
#include "moonsite/site/site.h"

namespace moonsite {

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
    Camera camera{};             ///< Where that pose puts it at the view's moment, with OpenSpace's lens.
    bool follows_light = false;  ///< Whether the exposure goes on following the light after that moment.
};

/// `scene` with the view's switches, lamp, exposure and mode.
Scene lit_as(const View& view, const LightConfig& light, Scene scene);

/// What the view shows.
Scene scene_of(const View& view, const Site& site);

struct Tour {
    TimesOfDay times;
    Instant sunset;  ///< After the evening, when the Sun meets the rover's skyline or comes nearest to it.
    AutoExposure meter;
    std::vector<View> views{};
    std::vector<Instant> departures{};  ///< When the rover sets off: once for each time of day.

    /// In any letter case. Throws InputError if there is no such view.
    const View& named(std::string_view id) const;
};

Tour plan_tour(const Site& site, const RoverPath& path);

}  // namespace moonsite
