// SPDX-License-Identifier: MIT
// The site. Its mesh is only a box: each pixel's ray is followed to the true surface or to a prop, and lit there.

#include "params.glsl"
#include "host.glsl"
#include "hapke.glsl"
#include "lighting.glsl"
#include "atlas.glsl"
#include "march.glsl"
#include "shadow.glsl"
#include "opaque.glsl"
#include "props.glsl"

uniform bool use_forced_color;
uniform bool has_texture_diffuse;
uniform bool has_texture_normal;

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

// Fades to the next level's colour toward the level's edge, and toward the distance at which it is dropped.
vec3 levelTint(Hit hit, Level level, float footprint) {
    if (hit.level == LEVEL_COUNT - 1) return levelColour(hit.level);
    float own = 1.0 - smoothstep(0.8, 1.0, footprint / LEVEL_LATTICE[hit.level + 1].z);
    vec2 inTile = vec2(hit.cell & TILE_MASK) + hit.within - 32.0;
    for (int axis = 0; axis < 2; ++axis) {
        ivec2 outward = ivec2(sign(inTile)) * ivec2(1 - axis, axis);
        if (!tileOf(level, hit.cell + (outward << TILE_BITS)).present) own *= 1.0 - smoothstep(0.0, 31.0, abs(inTile[axis]));
    }
    return mix(levelColour(hit.level + 1), levelColour(hit.level), own);
}

// What a pixel's ray met, ready to be lit.
struct Seen {
    vec3 normal;
    vec3 start;     // of its shadow rays
    int level;      // in which they start
    float relief;   // 0 where the ground is drawn as smooth
    vec3 shine;     // the part of the surrounding ground's radiance that it sends to the eye
    bool isProp;
    Hapke soil;
    vec3 tint;
    OpaqueSurface surface;
};

Seen groundSeen(Ray ray, Hit hit, bool landed, float pixelAngle, float footprint) {
    Level level = levelAt(hit.level);
    Ground ground = groundAt(level, hit.cell, hit.within);
    vec3 point = ray.origin + ray.direction * max(hit.distance, 1e-3);
    float relief = reliefShown(point, pixelAngle * hit.distance);
    vec3 normal = facingEye(normalOf(point, relief * ground.gradient), -ray.direction);

    // Shadow rays start a hundredth of a texel up, clear of rounding and of the creases between cells.
    vec3 start = point + normalize(fromMoonCentre(point)) * (hit.depth + 0.01 * level.texel);
    float viewFactor = BOUNCES ? relief * groundViewFactor(start, normal, landed ? hit.level : LEVEL_COUNT) : 0.0;
    vec3 tint = SOIL_COLOUR * mix(1.0, ROCK_ALBEDO_RATIO, ground.rock) * mix(1.0, albedoAt(level, hit.cell, hit.within), relief);
    if (liveMode() == MODE_LEVELS) tint *= levelTint(hit, level, footprint);
    if (liveMode() == MODE_ROCKS) tint *= mix(vec3(1.0), vec3(2.0, 0.1, 0.1), ground.rock);
    return Seen(normal, start, hit.level, relief, tint * viewFactor * SOIL_DIFFUSE_ALBEDO, false,
                soilInMode(LEVEL_TAN_THETA[hit.level], ground.rock), tint, OpaqueSurface(vec3(0.0), 0.0, 1.0, 1.0));
}

Seen propSeen(Ray ray, PropHit hit, float pixelAngle) {
    PropPoint prop = propPointOf(hit, ray.direction, pixelAngle * hit.distance);
    vec3 point = ray.origin + ray.direction * hit.distance;
    vec3 normal = facingEye(prop.normal, -ray.direction);
    vec3 shine = SOIL_COLOUR * groundShine(prop.surface, normal, -ray.direction, normalize(fromMoonCentre(point)));
    return Seen(normal, point + prop.lift, 0, 1.0, BOUNCES ? shine : vec3(0.0), true, soilInMode(0.0, 0.0), vec3(0.0), prop.surface);
}

vec3 unshadowed(Light light, Seen seen, vec3 view) {
    if (PROP_COUNT > 0 && seen.isProp) return reflectedByProp(light, seen.surface, seen.normal, view);
    return seen.tint * reflected(light, seen.soil, seen.normal, view);
}

Fragment getFragment() {
    Ray ray = Ray(eye, normalize(sight));
    float pixelAngle = length(vec2(length(dFdx(ray.direction)), length(dFdy(ray.direction)))) / sqrt(2.0);
    if (use_forced_color || !has_texture_diffuse || !has_texture_normal) {
        return fragmentAt(sight, -ray.direction, MISCONFIGURED);
    }

    // A level is dropped once the next one's texel is smaller than a pixel: finer ground would only shimmer.
    float spread = 0.75 * pixelAngle;
    Hit hit;
    bool landed = march(ray, 0, Sight(0.0, spread, 0.0, 1e30), hit);
    PropHit nearest = traceProps(ray, landed ? hit.distance : 1e30, false);
    float footprint = spread * nearest.distance;
    Seen seen = groundSeen(ray, hit, landed, pixelAngle, footprint);
    if (nearest.prop >= 0) seen = propSeen(ray, nearest, pixelAngle);
    landed = landed || seen.isProp;
    vec3 fromEye = ray.direction * (landed ? max(nearest.distance, 1e-3) : 1.0);
    vec3 point = eye + fromEye;
    vec3 radiance = vec3(0.0);
    float sunVisibility = 0.0;

    // Loops over only the lights that matter, since a software renderer runs both sides of a branch.
    int lights = (isNoticeable(sunLight(point)) ? 1 : 0) | (isNoticeable(earthLight()) ? 2 : 0);
    for (lights = landed ? lights : 0; lights != 0; lights &= lights - 1) {
        bool isSun = (lights & 1) != 0;
        Light light = isSun ? sunLight(point) : earthLight();
        float visible = 0.0;
        if (dot(seen.normal, light.direction) > 0.0) {
            visible = mix(1.0, visibleFraction(light, seen.start, seen.level, footprint), seen.relief);
            if (visible > 0.0) visible *= clearOfProps(light, seen.start, 1e30, 8);
        }
        if (isSun) sunVisibility = visible;
        radiance += unshadowed(light, seen, -ray.direction) * visible + groundRadiance(light, point) * seen.shine;
    }
    if (landed && liveLamp() > 0.0) {
        Light lamp = lampLight(fromEye);
        float visible = clearOfProps(lamp, seen.start, length(lampFromEye() - fromEye), 1);
        if (lampCastsShadows()) visible *= lampVisibility(seen.start, seen.level, footprint);
        radiance += unshadowed(lamp, seen, -ray.direction) * visible;
    }
    if (!landed) discard;

    // OpenSpace has no use for the normal's fourth component, so it carries the prop's number to render-view.
    Fragment fragment = fragmentAt(fromEye, seen.normal, inMode(radiance, fromEye, sunVisibility));
    fragment.gNormal.w = float(nearest.prop + 1);
    return fragment;
}
