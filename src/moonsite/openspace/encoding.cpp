#include "moonsite/openspace/encoding.h"

#include <cassert>

#include "moonsite/scene/views.h"

namespace moonsite {
namespace {

/// The light sources of nodes.asset, in its order.
enum Slot : std::uint8_t {
    sun_slot,             ///< Toward it, and its switch.
    earth_slot,           ///< The same.
    lamp_axis_slot,       ///< With the width of its beam in radians.
    lamp_offset_slot,     ///< From the eye to the lamp, and how many metres.
    sun_distance_slot,    ///< Over the mean distance.
    earth_distance_slot,  ///< The same.
    lamp_power_slot,      ///< Irradiance on its axis at 1 m.
    grain_slot,           ///< A switch.
    srgb_slot,            ///< A switch: the shaders encode for the display. Two more serve the hand-over.
};

constexpr double modes_per_unit = 10;

/// Between a camera's axes and OpenGL's, whose y is up and whose z points back.
dmat3 flipped(const dmat3& axes) {
    return {axes[0], -axes[1], -axes[2]};
}

void encode_lamp(const Lamp& lamp, const dvec3& eye, const dmat3& site_to_view, ModelState& model) {
    // A lamp exactly at the eye would have no direction.
    const dvec3 offset = site_to_view * (lamp.position - eye) + dvec3(0, 1e-9, 0);
    model.lights.at(lamp_axis_slot) = {site_to_view * lamp.axis, radians(lamp.beam_deg)};
    model.lights.at(lamp_offset_slot) = {glm::normalize(offset), glm::length(offset)};
    model.lights.at(lamp_power_slot).intensity = lamp.intensity_cd / sunlight_lx;
}

}  // namespace

EngineState encode(const Scene& scene, EngineState installed) {
    assert(scene.lamps.size() <= 1);
    const ModelState site = installed.models.at(0);
    const dmat3 site_to_view = glm::transpose(flipped(scene.camera.axes));
    const dmat3 installed_to_site = glm::transpose(site.to_view());
    installed.time = scene.time;
    for (ModelState& model : installed.models) {
        // The models keep their places on the Moon, and each sees the Sun and Earth from its own origin.
        const dvec3 origin = installed_to_site * (model.origin - site.origin);
        model.origin = site_to_view * (origin - scene.camera.eye);
        for (dvec3& axis : model.axes) axis = site_to_view * installed_to_site * axis;
        const auto light_of = [&](const Body& body) {
            return LightState{site_to_view * glm::normalize(body.position() - origin), body.brightness};
        };
        model.lights.at(sun_slot) = light_of(scene.sun);
        model.lights.at(earth_slot) = light_of(scene.earth);
        model.lights.at(sun_distance_slot).intensity = scene.sun.distance_m / astronomical_unit_m;
        model.lights.at(earth_distance_slot).intensity = scene.earth.distance_m / earth_mean_distance_m;
        for (const Lamp& lamp : scene.lamps) encode_lamp(lamp, scene.camera.eye, site_to_view, model);
        model.lights.at(grain_slot).intensity = scene.grain ? 1 : 0;
        model.ambient = exposure_of(scene.gain);
        model.diffuse = scene.lamps.empty() ? 0 : 1;
        model.specular = static_cast<int>(scene.mode) / modes_per_unit;
    }
    return installed;
}

Tone take_tone(EngineState& state) {
    const bool srgb =
        state.models.at(0).lights.at(srgb_slot).intensity > 0 && !is_false_colour(decode(state).mode);
    for (ModelState& model : state.models) model.lights.at(srgb_slot).intensity = 0;
    return srgb ? Tone::srgb : Tone::openspace;
}

Lamp decode_lamp(const EngineState& state) {
    const ModelState& site = state.models.at(0);
    const dmat3 to_site = glm::transpose(site.to_view());
    const LightState& offset = site.lights.at(lamp_offset_slot);
    return {.position = to_site * (offset.direction * offset.intensity - site.origin),
            .axis = to_site * site.lights.at(lamp_axis_slot).direction,
            .intensity_cd = site.lights.at(lamp_power_slot).intensity * sunlight_lx,
            .beam_deg = degrees(site.lights.at(lamp_axis_slot).intensity)};
}

Scene decode(const EngineState& state) {
    const ModelState& site = state.models.at(0);
    const dmat3 to_site = glm::transpose(site.to_view());
    const auto body = [&](Slot light, Slot distance, double mean_m) {
        return Body{to_site * site.lights.at(light).direction, site.lights.at(distance).intensity * mean_m,
                    site.lights.at(light).intensity};
    };
    Scene scene{.time = state.time,
                .camera = {to_site * -site.origin, flipped(to_site)},
                .sun = body(sun_slot, sun_distance_slot, astronomical_unit_m),
                .earth = body(earth_slot, earth_distance_slot, earth_mean_distance_m),
                .gain = gain_of(site.ambient),
                .mode = static_cast<Mode>(round_int(site.specular * modes_per_unit)),
                .grain = site.lights.at(grain_slot).intensity > 0};
    if (site.diffuse > 0) {
        scene.lamps = {decode_lamp(state)};
        scene.lamps[0].intensity_cd *= site.diffuse;
    }
    return scene;
}

}  // namespace moonsite
