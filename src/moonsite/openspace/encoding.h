// A scene as OpenSpace holds it. Its models take no uniforms of ours, so everything travels in their light
// sources and intensities. Only this file's functions, and shaders/host.glsl, know which carries what.
#pragma once

#include <array>

#include "moonsite/scene/scene.h"

namespace moonsite {

/// Directions and axes are the camera's: x right, y up, looking along -z.
struct LightState {
    dvec3 direction;
    double intensity;
};

struct ModelState {
    std::string geometry;
    std::string vertex_shader;
    std::string fragment_shader;
    std::array<dvec3, 3> axes;
    dvec3 origin;
    double ambient;
    double diffuse;
    double specular;
    double opacity;
    std::vector<LightState> lights;

    dmat3 to_view() const { return {axes[0], axes[1], axes[2]}; }
};

struct EngineState {
    Instant time;
    double altitude_m;  ///< Of the camera above its anchor's surface, which sets OpenSpace's view scale.
    std::vector<ModelState> models;  ///< The site, then the globe.
};

/// The state in which the models of `installed` show `scene`, which may have one lamp at most.
EngineState encode(const Scene& scene, EngineState installed);

/// The scene that a state shows, with the default lens.
Scene decode(const EngineState& state);

/// Switches off the shaders' tone curve, so that they give exposed radiance, and returns the curve that then
/// remains to be applied.
Tone take_tone(EngineState& state);

/// The lamp as it is mounted, whether or not it is on.
Lamp decode_lamp(const EngineState& state);

}  // namespace moonsite
