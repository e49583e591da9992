// SPDX-License-Identifier: MIT
// The whole Moon: real geometry and the site's soil, with finer relief and its shadows from two images.

#include "params.glsl"
#include "host.glsl"
#include "hapke.glsl"
#include "lighting.glsl"
#include "globe_maps.glsl"
#include "globe_fill.glsl"

// How much of a light is above the horizon that one of the images gives.
float aboveHorizon(Light light, vec3 up, bool near) {
    const int MOST_STEPS = 24;
    const float HIGHEST_RISE_M = 6000.0;
    const float SOFTNESS = 0.008;
    float sine = dot(up, light.direction);
    float cosine = sqrt(max(1.0 - sine * sine, 1e-6));
    vec3 toward = (light.direction - sine * up) / cosine;
    float startM = mapAt(up, near).x;
    float horizon = -1.0;  // its tangent
    float awayM = near ? SURROUNDINGS_TEXEL_M : globeTexelM();
    for (int i = 0; i < MOST_STEPS; ++i) {
        float drop = awayM / (2.0 * MOON_RADIUS_M);
        if ((sine / cosine + drop) * awayM > HIGHEST_RISE_M || horizon > sine / cosine + SOFTNESS) break;
        vec3 there = normalize(up + toward * (awayM / MOON_RADIUS_M));
        horizon = max(horizon, (mapAt(there, near && nearness(there, 0.0) > 0.0).x - startM) / awayM - drop);
        awayM *= 1.27;
    }
    return smoothstep(-SOFTNESS, SOFTNESS, sine / cosine - horizon);
}

float visibleFraction(Light light, vec3 up, vec3 view, float near) {
    // High ground sees a light a little way below the level.
    float aboveLimb = smoothstep(-0.03, 0.01, dot(up, light.direction));
    if (!GLOBE_IS_MAPPED) return aboveLimb;
    float visible = near > 0.0 ? near * aboveHorizon(light, up, true) : 0.0;
    if (near < 1.0) visible += (1.0 - near) * aboveHorizon(light, up, false);

    // At a small phase angle shadows hide behind what casts them, which the mesh is too coarse to do.
    return mix(aboveLimb, visible, smoothstep(0.05, 0.25, distance(view, light.direction)));
}

Fragment getFragment() {
    vec3 view = -normalize(sight);
    vec3 up = normalize(eye + sight);
    float pixelM = max(length(dFdx(sight)), length(dFdy(sight)));
    float near = nearness(up, pixelM);
    float albedo = mix(mapAt(up, false).y, mapAt(up, true).y, near);
    vec3 gradient = mix(gradientAt(up, false), gradientAt(up, true), near);
    if (GLOBE_IS_MAPPED) gradient += filledGradient(up, near, smoothstep(0.65, 0.9, albedo / HIGHLAND_ALBEDO), pixelM);
    vec3 normal = facingEye(normalize(up - gradient), view);

    Hapke soil = soilInMode(SOIL_TAN_THETA, 0.0);
    float radiance = 0.0;
    float sunVisibility = 0.0;
    for (int lights = isNoticeable(earthLight()) ? 2 : 1; lights > 0; --lights) {
        Light light = lights == 2 ? earthLight() : sunLight(eye + sight);
        float visible = dot(normal, light.direction) > 0.0 ? visibleFraction(light, up, view, near) : 0.0;
        radiance += reflected(light, soil, normal, view) * visible;
        sunVisibility = visible;
    }
    // The lamp's pool is always on the site, but a camera far from there can still light the globe.
    if (liveLamp() > 0.0) radiance += reflected(lampLight(sight), soil, normal, view);
    return fragmentAt(sight, normal, inMode(radiance * albedo * SOIL_COLOUR, sight, sunVisibility));
}
