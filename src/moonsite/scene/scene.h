// What a renderer needs beside the site. Positions are Cartesian site metres, and directions are in site
// axes.
#pragma once

#include "moonsite/config/config.h"
#include "moonsite/geo/sky.h"
#include "moonsite/scene/camera.h"

namespace moonsite {

/// What a picture shows. The numbers are those of shaders/host.glsl.
enum class Mode : std::uint8_t {
    no_opposition,       ///< Hapke's model without either opposition effect.
    shadow_hiding_only,  ///< With only the broad one.
    backscatter_only,    ///< With only the narrow one.
    lambert,             ///< A matt surface of the soil's normal albedo.
    lamp_phase,          ///< Coloured bands of the angle between lamp and eye.
    sun_phase,           ///< The same for the Sun.
    sun_visibility,      ///< From blue in full shadow to white in full Sun.
    levels,              ///< A tint for each level.
    rocks,               ///< Rocks tinted red.
    no_roughness,        ///< Hapke's model without unresolved slopes.
    full,                ///< The whole of the physics.
};

/// Whether a mode shows colours of its own, which no tone curve may change.
inline bool is_false_colour(Mode mode) {
    return mode == Mode::lamp_phase || mode == Mode::sun_phase || mode == Mode::sun_visibility;
}

/// The Sun or the Earth, from the site's origin.
struct Body {
    dvec3 direction{0, 0, 1};
    double distance_m = 1;
    double brightness = 1;  ///< Multiplies its light; 0 switches it off.

    dvec3 position() const { return direction * distance_m; }
};

/// A point that sends out a Gaussian beam.
struct Lamp {
    dvec3 position;
    dvec3 axis;
    double intensity_cd;  ///< On its axis.
    double beam_deg;      ///< Full width at half power.
};

struct Scene {
    Instant time = 0;
    Camera camera{};
    Body sun{};
    Body earth{};
    std::vector<Lamp> lamps{};
    double gain = 1;  ///< The exposure: it multiplies radiance on its way to a display.
    Mode mode = Mode::full;
    bool grain = true;  ///< Whether the soil has its grain, which the two renderers draw in different ways.
};

/// With the Sun and Earth where they are at `time`, and no lamp.
Scene scene_at(const SiteFrame& frame, const LightConfig& light, Instant time, const Camera& camera);

/// The rover's own lamp, just above the camera and along its axis.
Lamp rover_lamp(const LightConfig& light, const Camera& camera);

/// The same scene with the camera, and the lamps that ride on it, moved.
Scene seen_from(Scene scene, const dvec3& eye, const dmat3& axes);

}  // namespace moonsite
