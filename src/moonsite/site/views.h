// The nineteen views of CT18.B1, aimed to suit any site.
#pragma once

#include "moonsite/site/rover.h"
#include "moonsite/site/site.h"
#include "moonsite/site/times.h"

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

struct View {
    std::string id;
    std::string key;
    std::string title;
    Moment moment;
    Mode mode;
    Lighting lighting;
    bool driving;
    bool from_orbit;  ///< Then the pose is in Moon-fixed axes from the Moon's centre; else in site axes from
                      ///< the rover.
    dvec3 position;   ///< The camera looks from here toward that origin with `up` upward, then tilts up by
                      ///< `pitch`.
    dvec3 up;
    double pitch;
};

struct Tour {
    std::vector<View> views;
    std::vector<Instant> departures;  ///< When the rover sets off: once for each time of day.
};

Tour plan_tour(const Site& site, const RoverPath& path);

}  // namespace moonsite
