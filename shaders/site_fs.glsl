// SPDX-License-Identifier: MIT
// The site. Its mesh is only a box: each pixel's ray is followed to the true surface, a rock or a prop, and lit there.

#include "params.glsl"
#include "host.glsl"
#include "hapke.glsl"
#include "lighting.glsl"
#include "tables.glsl"
#include "map.glsl"
#include "detail.glsl"
#include "grain.glsl"
#include "rocks.glsl"
#include "atlas.glsl"
#include "track.glsl"
#include "march.glsl"
#include "ground.glsl"
#include "shadow.glsl"
#include "opaque.glsl"
#include "props.glsl"

uniform bool use_forced_color;
uniform bool has_texture_diffuse;
uniform bool has_texture_normal;
uniform bool has_texture_specular;

bool hasItsImages() {
    bool hasDetail = has_texture_specular || !(HAS_GRAIN || SOLID_ROCKS);
    return !use_forced_color && has_texture_diffuse && has_texture_normal && hasDetail && tablesSuitConstants();
}

vec3 normalOf(MapPoint point, vec2 gradient) {
    vec3 tilt = vec3(gradient, 0.0) * (MOON_RADIUS_M * point.curvature);
    return normalize(point.up - tilt + point.up * dot(point.up, tilt));
}

// 1 on the ground. Where the globe is a plain sphere, relief seen from high above fades toward the site's edge, and
// everywhere once even the last level is much finer than a pixel.
float reliefShown(vec3 fromEye, float pixelM) {
    if (GLOBE_IS_MAPPED) return 1.0;
    Level last = levelAt(LAST_LEVEL);
    vec2 halfSize = vec2(last.tiles << (TILE_BITS - 1));
    float outward = length(((eye + fromEye).xy / last.texel - last.corner) / halfSize - 1.0);
    float aloft = smoothstep(0.05, 0.4, (eyeHeight - HIGHEST_M) / (halfSize.x * last.texel));
    return (1.0 - aloft * smoothstep(0.45, 1.0, outward)) * (1.0 - aloft * smoothstep(4.0, 24.0, pixelM / last.texel));
}

vec3 levelColour(float level) {
    vec3 colour = vec3(equal(vec3(mod(level + 0.5, 3.0) - 0.5), vec3(0.0, 1.0, 2.0)));
    return 0.25 + 1.25 * (mod(level + 0.5, 6.0) < 3.0 ? colour : 1.0 - colour.gbr);
}

// What a pixel's ray met, ready to be lit.
struct Seen {
    vec3 normal;
    vec3 start;  // of its shadow rays, but for the footing's rises
    Footing footing;
    float relief;  // 0 where the ground is drawn as smooth
    vec3 shine;    // the part of the surrounding ground's radiance that it sends to the eye
    bool isSoil;
    bool isProp;
    Hapke soil;
    vec3 tint;
    OpaqueSurface surface;
};

// Soil, or a rock. `hit` is the eye's march, which may have met nothing.
Seen groundSeen(March hit, vec3 fromEye, MapPoint point, Ground ground, Footing footing, float pixelM, float footprint) {
    float relief = reliefShown(fromEye, pixelM);
    vec3 normal = normalOf(point, relief * ground.gradient);
    vec3 start = fromEye;
    bool onSolid = SOLID_ROCKS && hit.hitRock != 0;
    if (onSolid) {
        RockPoint rock = rockAt(hit.hitRock, fromEye, footprint);
        normal = rock.normal;
        start = rock.start;
        footing = Footing(footing.level, vec2(0.0), 0.0);
        ground.rock = rock.bare;
        ground.albedo *= rock.albedo;
    }
    normal = facingEye(normal, -normalize(fromEye));

    point.height += footing.rises.x;
    float viewFactor = BOUNCES ? relief * groundViewFactor(point, normal, hit.range < NEVER ? footing.level : LEVEL_COUNT) : 0.0;
    vec3 tint = SOIL_COLOUR * mix(1.0, ROCK_ALBEDO_RATIO, ground.rock) * mix(1.0, ground.albedo, relief);
    if (liveMode() == MODE_LEVELS) tint *= mix(levelColour(floor(ground.level)), levelColour(floor(ground.level) + 1.0), fract(ground.level));
    if (liveMode() == MODE_ROCKS) tint *= mix(vec3(1.0), vec3(2.0, 0.1, 0.1), onSolid ? 1.0 : ground.rock);
    return Seen(normal, start, footing, relief, tint * viewFactor * SOIL_DIFFUSE_ALBEDO, !onSolid, false,
                soilInMode(ground.tanTheta, ground.rock), tint, OpaqueSurface(vec3(0.0), 0.0, 1.0, 1.0));
}

Seen propSeen(PropHit hit, vec3 direction, vec3 up, float pixelM, float footprint) {
    PropPoint prop = propPointOf(hit, direction, pixelM);
    vec3 normal = facingEye(prop.normal, -direction);
    vec3 shine = SOIL_COLOUR * groundShine(prop.surface, normal, -direction, up);
    return Seen(normal, direction * hit.distance + prop.lift, Footing(levelFor(footprint), vec2(0.0), 0.0), 1.0,
                BOUNCES ? shine : vec3(0.0), false, true, soilInMode(0.0, 0.0), vec3(0.0), prop.surface);
}

vec3 unshadowed(Light light, Seen seen, vec3 view) {
    if (PROP_COUNT > 0 && seen.isProp) return reflectedByProp(light, seen.surface, seen.normal, view);
    return seen.tint * reflected(light, seen.soil, seen.normal, view);
}

// The part of a light, `range` metres away, that reaches what was seen. With `pastGround` only props can hide it.
float visibility(Light light, float range, bool pastGround, Seen seen, vec3 up, float footprint) {
    bool facing = dot(seen.normal, light.direction) > 0.0;
    float visible = visibleFraction(light, facing && !pastGround ? range : 0.0, seen.start, up, seen.footing, footprint);
    visible = facing ? 1.0 + seen.relief * (visible - 1.0) : 0.0;
    if (visible > 0.0) visible *= clearOfProps(light, seen.start + up * seen.footing.rises.x, range, light.radius > 0.0 ? 8 : 1);
    return visible;
}

const int SUN_BIT = 1, EARTH_BIT = 2, LAMP_BIT = 4;

Fragment getFragment() {
    vec3 direction = normalize(sight);
    float pixelAngle = length(vec2(length(dFdx(direction)), length(dFdy(direction)))) / sqrt(2.0);
    if (!hasItsImages()) return fragmentAt(sight, -direction, MISCONFIGURED);
    placeEye();

    // Follow the ray. A level is dropped once the next one's texel is smaller than a pixel: finer ground would shimmer.
    const float LEAST_SPREAD = 1e-6;  // Single precision resolves no finer ground.
    float spread = max(0.75 * pixelAngle, LEAST_SPREAD);
    Ray ray = Ray(vec3(0.0), direction);
    float descent = descentToGround(direction);
    March hit = march(Query(false, ray, 0.0, spread, 0.0, direction), marchFrom(descent, NEVER, levelFor(spread * descent), TILE_SCALE));
    PropHit nearest = traceProps(ray, hit.range, false);
    bool landed = nearest.distance < NEVER;

    // Find what is there.
    float distanceM = landed ? max(nearest.distance, 1e-3) : 1.0;
    vec3 fromEye = direction * distanceM;
    float pixelM = pixelAngle * distanceM;
    float footprint = spread * distanceM;
    MapPoint point = onMap(fromEye);
    Footing footing;
    Ground ground = groundAt(point, hit.hitDepth, hit.range < NEVER ? hit.hitLevel : LEVEL_COUNT + THINNED_LEVELS, footprint, footing);
    Seen seen = groundSeen(hit, fromEye, point, ground, footing, pixelM, footprint);
    if (nearest.prop >= 0) seen = propSeen(nearest, direction, point.up, pixelM, footprint);

    // Light it. One loop serves the lights that matter, since a software renderer runs both sides of a branch.
    Light sun = sunLight(eye + fromEye);
    int lights = (isNoticeable(sun) ? SUN_BIT : 0) | (isNoticeable(earthLight()) ? EARTH_BIT : 0) | (liveLamp() > 0.0 ? LAMP_BIT : 0);
    vec2 map = eyeOnMap() + point.position;
    vec3 radiance = vec3(0.0);
    float sunVisibility = 0.0;
    for (lights = landed ? lights : 0; lights != 0; lights &= lights - 1) {
        bool isSun = (lights & SUN_BIT) != 0;
        bool isLamp = lights == LAMP_BIT;
        Light light = isSun ? sun : isLamp ? lampLight(fromEye) : earthLight();
        float range = isLamp ? length(lampFromEye() - fromEye) : NEVER;
        float visible = visibility(light, range, isLamp && !lampCastsShadows(), seen, point.up, footprint);
        if (isSun) sunVisibility = visible;

        // In a shadow the grain shows by bounced light, which comes from the slopes that face the light.
        vec3 from = visible > 0.0 ? light.direction : normalize(0.6 * point.up - light.direction);
        float grain = 1.0;
        if (seen.isSoil && liveGrain()) grain = grainFactor(map, seen.normal, from, -direction, pixelM, ground.texel, ground.albedo);
        radiance += unshadowed(light, seen, -direction) * (visible * grain);
        if (!isLamp) radiance += groundRadiance(light, point.up) * seen.shine * (visible > 0.0 ? 1.0 : mix(1.0, grain, 0.6));
    }
    if (!landed) discard;

    // OpenSpace has no use for the normal's fourth component, so it carries the prop's number to render-view.
    Fragment fragment = fragmentAt(fromEye, seen.normal, inMode(radiance, fromEye, sunVisibility));
    fragment.gNormal.w = float(nearest.prop + 1);
    return fragment;
}
