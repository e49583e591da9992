// SPDX-License-Identifier: MIT
// The site. Its mesh is only a box: each pixel's ray is followed to the true surface, and lit there.

#include "params.glsl"
#include "host.glsl"
#include "hapke.glsl"
#include "lighting.glsl"
#include "atlas.glsl"
#include "march.glsl"

uniform bool use_forced_color;
uniform bool has_texture_diffuse;
uniform bool has_texture_normal;

// The part of a light's disk that is above the horizon, which is found in the light's own azimuth.
float visibleFraction(Light light, vec3 point, int level, float footprint) {
    vec3 up = normalize(fromMoonCentre(point));
    vec3 upward = up - light.direction * dot(up, light.direction);
    float cosElevation = max(length(upward), 1e-3);
    Ray lowerLimb = Ray(point, normalize(light.direction - upward * light.radius / cosElevation));
    float diameter = 2.0 * light.radius / cosElevation;
    float rise;
    Hit unused;
    march(lowerLimb, level, footprint, 1e-20, diameter, rise, unused);
    float x = clamp(2.0 * rise / diameter - 1.0, -1.0, 1.0);
    return clamp((acos(x) - x * sqrt(1.0 - x * x)) / PI, 0.0, 1.0);
}

vec3 normalOf(vec3 point, vec2 gradient) {
    vec3 up = normalize(fromMoonCentre(point));
    vec3 tilt = vec3(gradient, 0.0) * MOON_RADIUS_M / length(fromMoonCentre(point));
    return normalize(up - tilt + up * dot(up, tilt));
}

// 1 on the ground. From high above, relief fades toward the site's edge, where the smooth globe takes over, and
// everywhere once even the last level is much finer than a pixel.
float reliefShown(vec3 point, float pixelM) {
    Level last = levelAt(LEVEL_COUNT - 1);
    vec2 halfSize = vec2(last.tiles << (TILE_BITS - 1));
    float outward = length((point.xy / last.texel - last.corner) / halfSize - 1.0);
    float aloft = smoothstep(0.05, 0.4, (heightOf(eye) - HIGHEST_M) / (halfSize.x * last.texel));
    return (1.0 - aloft * smoothstep(0.45, 1.0, outward)) * (1.0 - aloft * smoothstep(4.0, 24.0, pixelM / last.texel));
}

vec3 levelColour(int level) {
    vec3 colour = vec3(equal(ivec3(level % 3), ivec3(0, 1, 2)));
    return 0.25 + 1.25 * (level % 6 < 3 ? colour : 1.0 - colour.gbr);
}

Fragment getFragment() {
    Ray ray = Ray(eye, normalize(sight));
    float pixelAngle = length(vec2(length(dFdx(ray.direction)), length(dFdy(ray.direction)))) / sqrt(2.0);
    if (use_forced_color || !has_texture_diffuse || !has_texture_normal) {
        return fragmentAt(sight, -ray.direction, displayedAs(vec3(1.0, 0.0, 1.0)));
    }

    // A level is dropped once the next one's texel is smaller than a pixel: finer ground would only shimmer.
    float spread = 0.75 * pixelAngle;
    float unused;
    Hit hit;
    bool landed = march(ray, 0, 0.0, spread, 0.0, unused, hit);

    Level level = levelAt(hit.level);
    Ground ground = groundAt(level, hit.cell, hit.within);
    vec3 fromEye = ray.direction * max(hit.distance, 1e-3);
    float relief = reliefShown(eye + fromEye, pixelAngle * hit.distance);
    vec3 normal = facingEye(normalOf(eye + fromEye, relief * ground.gradient), -ray.direction);

    // Shadow rays start a hundredth of a texel up, clear of rounding and of the creases between cells.
    vec3 start = eye + fromEye + normalize(fromMoonCentre(eye + fromEye)) * (hit.depth + 0.01 * level.texel);
    float radiance = 0.0;
    float sunVisibility = 0.0;
    // A loop over only the lights that matter, since a software renderer runs both sides of a branch.
    int lights = (isNoticeable(sunLight()) ? 1 : 0) | (isNoticeable(earthLight()) ? 2 : 0) | (liveLamp() > 0.0 ? 4 : 0);
    for (lights = landed ? lights : 0; lights != 0; lights &= lights - 1) {
        bool isSun = (lights & 1) != 0;
        bool isLamp = lights == 4;
        Light light = isLamp ? lampLight(fromEye) : isSun ? sunLight() : earthLight();
        float unshadowed = reflected(light, normal, -ray.direction);
        float visible = isLamp ? 1.0 : 0.0;
        if (!isLamp && unshadowed > 0.0) {
            visible = mix(1.0, visibleFraction(light, start, hit.level, spread * hit.distance), relief);
        }
        if (isSun) sunVisibility = visible;
        radiance += unshadowed * visible;
    }
    if (!landed) discard;

    vec3 tint = vec3(mix(1.0, ROCK_ALBEDO_RATIO, ground.rock));
    if (liveMode() == MODE_LEVELS) tint *= levelColour(hit.level);
    if (liveMode() == MODE_ROCKS) tint *= mix(vec3(1.0), vec3(2.0, 0.1, 0.1), ground.rock);
    return fragmentAt(fromEye, normal, inMode(radiance * tint, fromEye, sunVisibility));
}
