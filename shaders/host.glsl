// SPDX-License-Identifier: MIT
// What OpenSpace sends to a fragment shader, and what it expects back. Serves 0.21.4 and 0.22.0.

#include "fragment.glsl"

flat in vec3 eye;
in vec3 sight;

uniform mat4 modelViewTransform;
uniform mat4 projectionTransform;
uniform mat4 normalTransform;
uniform float opacity;
uniform bool performShading;
uniform bool performManualDepthTest;
uniform int nLightSources;
uniform float ambientIntensity;
uniform float diffuseIntensity;
uniform float specularIntensity;
uniform vec3 lightDirectionsViewSpace[11];
uniform float lightIntensities[11];

// The light slots, in the order of nodes.asset. Each is a direction and a number.
const int SLOT_SUN = 0;             // toward it, and its switch
const int SLOT_EARTH = 1;           // the same
const int SLOT_LAMP_FORWARD = 2;    // the lamp's axis, and the width of its beam in radians
const int SLOT_LAMP_UP = 3;         // from the eye to the lamp, and how many metres
const int SLOT_SUN_DISTANCE = 4;    // over the mean distance
const int SLOT_EARTH_DISTANCE = 5;
const int SLOT_LAMP_POWER = 6;      // irradiance on its axis at 1 m
const int SLOT_GRAIN = 7;           // a switch
const int SLOT_SRGB = 8;            // a switch: our tone curve in place of OpenSpace's
const int SLOT_GREYNESS = 9;        // from 0 to 1, to match the stock Moon
const int SLOT_LIFT = 10;           // the metres by which the ground is sorted higher, to cover the stock Moon

const int MODE_NO_OPPOSITION = 0;
const int MODE_SHADOW_HIDING_ONLY = 1;
const int MODE_BACKSCATTER_ONLY = 2;
const int MODE_LAMBERT = 3;
const int MODE_LAMP_PHASE = 4;
const int MODE_SUN_PHASE = 5;
const int MODE_SUN_VISIBILITY = 6;
const int MODE_LEVELS = 7;
const int MODE_ROCKS = 8;
const int MODE_NO_ROUGHNESS = 9;

vec3 slotDirection(int slot) {
    return normalize(lightDirectionsViewSpace[slot] * mat3(modelViewTransform));
}

float liveGain() { return pow(10.0, 6.0 * ambientIntensity); }
float liveLamp() { return diffuseIntensity; }
bool liveGrain() { return lightIntensities[SLOT_GRAIN] > 0.0; }
int liveMode() { return int(10.0 * specularIntensity + 0.5); }

// The radiance that OpenSpace's default tone map displays as `colour`.
vec3 displayedAs(vec3 colour) {
    return -log2(1.0 - 0.999 * pow(colour, vec3(0.95))) / 3.7;
}

// sRGB, with a shoulder that takes highlights smoothly to white; as `display` in scene/exposure.cpp. OpenSpace's tone map
// is undone for our models alone, so the rest of a scene keeps it.
vec3 toned(vec3 radiance) {
    const float SHOULDER = 0.6;
    vec3 linear = min(radiance, SHOULDER) + (1.0 - SHOULDER) * (1.0 - exp(min(SHOULDER - radiance, 0.0) / (1.0 - SHOULDER)));
    vec3 curve = 1.055 * pow(max(linear, 0.003), vec3(1.0 / 2.4)) - 0.055;
    return displayedAs(mix(curve, 12.92 * max(linear, 0.0), lessThan(linear, vec3(0.0031308))));
}

vec3 forDisplay(vec3 radiance) {
    bool isFalseColour = liveMode() >= MODE_LAMP_PHASE && liveMode() <= MODE_SUN_VISIBILITY;
    radiance = mix(radiance, radiance.ggg, lightIntensities[SLOT_GREYNESS]);
    return lightIntensities[SLOT_SRGB] > 0.0 && !isFalseColour ? toned(radiance) : radiance;
}

// The part of a point's depth that is left once it is brought along its ray to the lifted ground. Toward the limb that
// is a long way. The normal may lean from the vertical by 30 degrees, which is allowed for.
float liftedDepth(vec3 fromEye, vec3 normal) {
    float steepness = max(-dot(normalize(fromEye), normal) - 0.5, 0.07);
    return max(1.0 - lightIntensities[SLOT_LIFT] / (steepness * length(fromEye)), 0.1);
}

// Magenta, for a model that is not set up as these shaders need.
const vec3 MISCONFIGURED = vec3(9.0, 0.0, 9.0);

// `fromEye` and `normal` are in model space. Where 0.21.4 is built with assertions, as it is on Linux, it stops on any of
// the uniforms above that a program does not use.
Fragment fragmentAt(vec3 fromEye, vec3 normal, vec3 radiance) {
    Fragment fragment;
    bool asInstalled = performShading && !performManualDepthTest && nLightSources > SLOT_LIFT;
    fragment.color = vec4(asInstalled ? forDisplay(radiance) : MISCONFIGURED, opacity);
    fragment.gPosition = vec4(mat3(modelViewTransform) * fromEye, 1.0);
    fragment.gNormal = vec4(normalize(mat3(normalTransform) * normal), 0.0);
    fragment.depth = (projectionTransform * fragment.gPosition).w * liftedDepth(fromEye, normal);
    fragment.blend = 0u;
    fragment.forceFboRendering = false;
    fragment.disableLDR2HDR = true;
#ifndef BLEND_MODE_NORMAL
    fragment.disableDepthNormalization = false;
#endif
    return fragment;
}
