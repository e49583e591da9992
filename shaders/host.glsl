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
uniform vec3 lightDirectionsViewSpace[8];
uniform float lightIntensities[8];

// The light slots, in the order of nodes.asset. Each is a direction and a number.
const int SLOT_SUN = 0;             // toward it, and its switch
const int SLOT_EARTH = 1;           // the same
const int SLOT_LAMP_FORWARD = 2;    // the lamp's axis, and the width of its beam in radians
const int SLOT_LAMP_UP = 3;         // from the eye to the lamp, and how many metres
const int SLOT_SUN_DISTANCE = 4;    // over the mean distance
const int SLOT_EARTH_DISTANCE = 5;
const int SLOT_LAMP_POWER = 6;      // irradiance on its axis at 1 m
const int SLOT_GRAIN = 7;           // a switch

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

// Magenta, for a model that is not set up as these shaders need.
const vec3 MISCONFIGURED = vec3(9.0, 0.0, 9.0);

// `fromEye` and `normal` are in model space. Where 0.21.4 is built with assertions, as it is on Linux, it stops on any of
// the uniforms above that a program does not use.
Fragment fragmentAt(vec3 fromEye, vec3 normal, vec3 radiance) {
    Fragment fragment;
    bool asInstalled = performShading && !performManualDepthTest && nLightSources > SLOT_GRAIN;
    fragment.color = vec4(asInstalled ? radiance : MISCONFIGURED, opacity);
    fragment.gPosition = vec4(mat3(modelViewTransform) * fromEye, 1.0);
    fragment.gNormal = vec4(normalize(mat3(normalTransform) * normal), 0.0);
    fragment.depth = (projectionTransform * fragment.gPosition).w;
    fragment.blend = 0u;
    fragment.forceFboRendering = false;
    fragment.disableLDR2HDR = true;
#ifndef BLEND_MODE_NORMAL
    fragment.disableDepthNormalization = false;
#endif
    return fragment;
}
