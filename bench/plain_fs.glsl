// The yardstick for the site's shader: the obvious way to draw ct18b1. A mesh of the ground gives each pixel a first
// hit, which 32 steps and 8 halvings refine. Shadows are marched in steps that grow 12 % from 4 cm, at most 110, and in
// 24 steps toward the lamp. Each step is four fetches from an atlas with one range to a level.

#include "params.glsl"
#include "plain_params.glsl"
#include "host.glsl"
#include "hapke.glsl"
#include "lighting.glsl"

uniform sampler2D texture_diffuse;

float codeAt(ivec2 pixel) {
    return dot(texelFetch(texture_diffuse, ivec2(pixel.x, ATLAS_HEIGHT - 1 - pixel.y), 0).rg, vec2(65280.0, 255.0));
}

int levelAt(vec2 map) {
    return all(lessThan(abs(map), HALF_SIZES[0])) ? 0 : all(lessThan(abs(map), HALF_SIZES[1])) ? 1 : 2;
}

float groundAt(vec2 map) {
    int level = levelAt(map);
    vec2 index = clamp(map, -HALF_SIZES[2], HALF_SIZES[2]) / LEVEL_LATTICE[level].z - LEVEL_LATTICE[level].xy;
    ivec2 pixel = CORNERS[level] + ivec2(index);
    vec2 rows = mix(vec2(codeAt(pixel), codeAt(pixel + ivec2(0, 1))), vec2(codeAt(pixel + ivec2(1, 0)), codeAt(pixel + 1)), fract(index.x));
    return RANGES[level].x + RANGES[level].y * mix(rows.x, rows.y, fract(index.y)) - dot(map, map) / (2.0 * MOON_RADIUS_M);
}

float clearance(vec3 point) {
    return point.z - groundAt(point.xy);
}

vec3 refined(vec3 direction, float distance) {
    float stride = (0.5 + 0.05 * distance) / 16.0;
    float t = max(distance - 16.0 * stride, 0.0);
    int steps = 0;
    for (; steps < 32 && clearance(eye + direction * t) > 0.0; ++steps) t += stride;
    if (steps == 32) return direction * distance;
    for (int i = 0; i < 8; ++i) {
        stride /= 2.0;
        t += clearance(eye + direction * t) > 0.0 ? stride : -stride;
    }
    return direction * t;
}

float visibility(Light light, vec3 point) {
    float least = 1.0;
    float t = 0.04;
    for (int i = 0; i < 110 && least > -1.0 && point.z + light.direction.z * t < HIGHEST_M && t < HALF_SIZES[2].x; ++i, t *= 1.12) {
        least = min(least, clearance(point + light.direction * t) / (t * light.radius));
    }
    return smoothstep(-1.0, 1.0, least);
}

Fragment getFragment() {
    vec3 view = -normalize(sight);
    vec3 fromEye = refined(-view, length(sight));
    vec3 point = eye + fromEye;
    vec2 apart = vec2(LEVEL_LATTICE[levelAt(point.xy)].z, 0.0);
    vec3 normal = facingEye(normalize(vec3(groundAt(point.xy - apart) - groundAt(point.xy + apart),
                                           groundAt(point.xy - apart.yx) - groundAt(point.xy + apart.yx), 2.0 * apart.x)), view);
    point.z += 0.1 * apart.x - clearance(point);
    Hapke soil = soilInMode(SOIL_TAN_THETA, 0.0);
    float radiance = 0.0;
    for (int i = 0; i < 2; ++i) {
        Light light = i == 0 ? sunLight(point) : earthLight();
        if (light.direction.z > -0.1 && isNoticeable(light)) radiance += reflected(light, soil, normal, view) * visibility(light, point);
    }
    if (liveLamp() > 0.0) {
        float lit = 1.0;
        for (int i = 1; i <= 24; ++i) lit = min(lit, 1.0 + clearance(mix(point, eye + lampFromEye(), float(i * i) / 600.0)) / 0.01);
        radiance += reflected(lampLight(fromEye), soil, normal, view) * max(lit, 0.0);
    }
    return fragmentAt(fromEye, normal, inMode(vec3(radiance), fromEye, 1.0));
}
