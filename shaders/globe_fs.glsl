// SPDX-License-Identifier: MIT
// The whole Moon: real geometry, the site's soil, and no cast shadows but that of the sphere.

#include "params.glsl"
#include "host.glsl"
#include "hapke.glsl"
#include "lighting.glsl"

uniform sampler2D texture_diffuse;  // by longitude and latitude: the gradient to the east and north, and the albedo

vec3 mapAt(vec3 up) {
    ivec2 size = textureSize(texture_diffuse, 0);
    vec2 index = (vec2(atan(up.y, up.x), atan(up.z, length(up.xy))) / PI + vec2(1.0, 0.5)) * float(size.y) - 0.5;
    vec3 codes = vec3(0.0);
    for (int i = 0; i < 4; ++i) {
        ivec2 texel = ivec2(floor(index)) + ivec2(i & 1, i >> 1);
        vec2 nearness = 1.0 - abs(index - vec2(texel));
        texel = ivec2((texel.x + size.x) % size.x, clamp(texel.y, 0, size.y - 1));
        codes += nearness.x * nearness.y * 255.0 * texelFetch(texture_diffuse, texel, 0).rgb;
    }
    return vec3((codes.rg - 128.0) / 254.0, codes.b / ALBEDO_CODE_OF_ONE);
}

// High ground sees a light a little way below the level.
float aboveLimb(Light light, vec3 up) {
    return smoothstep(-0.03, 0.01, dot(up, light.direction));
}

Fragment getFragment() {
    vec3 view = -normalize(sight);
    vec3 up = normalize(eye + sight);
    vec3 east = normalize(vec3(-up.y, up.x + 1e-9, 0.0));
    vec3 map = mapAt(up);
    vec3 normal = facingEye(normalize(up - map.x * east - map.y * cross(up, east)), view);
    Hapke soil = soilInMode(SOIL_TAN_THETA, 0.0);
    Light sun = sunLight(eye + sight);
    float radiance = 0.0;
    for (int lights = isNoticeable(earthLight()) ? 2 : 1; lights > 0; --lights) {
        Light light = lights == 2 ? earthLight() : sun;
        radiance += reflected(light, soil, normal, view) * aboveLimb(light, up);
    }
    // The lamp's pool is always on the site, but a camera far from there can still light the globe.
    if (liveLamp() > 0.0) radiance += reflected(lampLight(sight), soil, normal, view);
    float sunVisibility = dot(normal, sun.direction) > 0.0 ? aboveLimb(sun, up) : 0.0;
    return fragmentAt(sight, normal, inMode(radiance * map.z * SOIL_COLOUR, sight, sunVisibility));
}
