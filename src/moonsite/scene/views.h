// The nineteen views of CT18.B1, aimed to suit any site.
#pragma once

#include "moonsite/geo/times_of_day.h"
#include "moonsite/site/rover.h"
#include "moonsite/site/site.h"

namespace moonsite {

/// What the shaders show. The numbers are those of shaders/lighting.glsl.
enum class Mode : std::uint8_t {
    no_opposition,
    shadow_hiding_only,
    backscatter_only,
    lambert,
    lamp_phase,
    sun_phase,
    sun_visibility,
    levels,
    rocks,
    no_roughness,
    full,
};

struct Lighting {
    double exposure;  ///< The gain is 10^(6 exposure).
    double sun;
    double earth;
    double lamp;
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

struct Tour {
    std::vector<View> views;
    std::vector<Instant> departures;  ///< When the rover sets off: once for each time of day.
};

Tour plan_tour(const Site& site, const RoverPath& path);

}  // namespace moonsite
