// SPDX-License-Identifier: MIT
// The whole Moon: real geometry, the site's soil, and no cast shadows but that of the sphere.

#include "params.glsl"
#include "host.glsl"
#include "hapke.glsl"
#include "lighting.glsl"

in vec3 meshNormal;

// High ground sees a light a little way below the level.
float aboveLimb(Light light, vec3 up) {
    return smoothstep(-0.03, 0.01, dot(up, light.direction));
}

Fragment getFragment() {
    vec3 view = -normalize(sight);
    vec3 normal = facingEye(normalize(meshNormal), view);
    vec3 up = normalize(eye + sight);
    Light sun = sunLight(eye + sight);
    float radiance = 0.0;
    for (int lights = isNoticeable(earthLight()) ? 2 : 1; lights > 0; --lights) {
        Light light = lights == 2 ? earthLight() : sun;
        radiance += reflected(light, normal, view, SOIL_TAN_THETA) * aboveLimb(light, up);
    }
    // The lamp's pool is always on the site, but a camera far from there can still light the globe.
    if (liveLamp() > 0.0) radiance += reflected(lampLight(sight), normal, view, SOIL_TAN_THETA);
    float sunVisibility = dot(normal, sun.direction) > 0.0 ? aboveLimb(sun, up) : 0.0;
    return fragmentAt(sight, normal, inMode(radiance * SOIL_COLOUR, sight, sunVisibility));
}
