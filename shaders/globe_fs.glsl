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
    float radiance = 0.0;
    for (int lights = isNoticeable(earthLight()) ? 2 : 1; lights > 0; --lights) {
        Light light = lights == 2 ? earthLight() : sunLight();
        radiance += reflected(light, normal, view) * aboveLimb(light, up);
    }
    float sunVisibility = dot(normal, sunLight().direction) > 0.0 ? aboveLimb(sunLight(), up) : 0.0;
    return fragmentAt(sight, normal, inMode(vec3(radiance), sight, sunVisibility));
}
