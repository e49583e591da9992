// SPDX-License-Identifier: MIT
// How much of each light reaches a point of the site, directly and by way of the ground.

// A shadow ray sees distant ground at about the width of the Sun's penumbra there, which hides finer detail. A lamp
// has no penumbra.
const float SHADOW_SPREAD = 1.0 / 64.0;

// The part of a disk that a straight horizon leaves, when a ray at its bottom must be lifted `lift` of `mostLift`.
// The ends are exact, whatever a driver's acos makes of 1.
float diskLeft(float lift, float mostLift) {
    if (lift <= 0.0) return 1.0;
    if (lift >= mostLift) return 0.0;
    float x = 2.0 * lift / mostLift - 1.0;
    return clamp((acos(x) - x * sqrt(1.0 - x * x)) / PI, 0.0, 1.0);
}

// The part of a light, `range` metres away, that the ground and its rocks leave to a point.
float visibleFraction(Light light, float range, vec3 fromEye, vec3 up, Footing footing, float footprint) {
    vec3 upward = up - light.direction * dot(up, light.direction);
    float halfLift = light.radius / max(length(upward), 1e-3);
    vec3 toBottom = normalize(light.direction - upward * halfLift);
    float clearOfRounding = 1e-6 * length(fromEye);
    float spread = light.radius > 0.0 ? SHADOW_SPREAD : 1e-12;
    float nextShare = light.radius > 0.0 ? footing.nextShare : 0.0;
    vec2 visible = vec2(1.0);
    for (int next = nextShare > 0.0 ? 1 : 0; next >= 0; --next) {
        int level = footing.level + next;
        Ray ray = Ray(fromEye + up * ((next == 0 ? footing.rises.x : footing.rises.y) + clearOfRounding), toBottom);
        Query query = Query(true, ray, footprint, spread, 2.0 * halfLift, light.direction);
        visible = vec2(diskLeft(march(query, marchFrom(0.0, range, level, LEAF_SCALE)).lift, query.mostLift), visible.x);
    }
    return visible.x + nextShare * (visible.y - visible.x);
}

// A lamp above the eye sends its rays over the eye's, so no ground that the eye sees is in its shadow.
bool lampCastsShadows() {
    return slotDirection(SLOT_LAMP_UP).z < 0.995;
}

// The part of a point's surroundings that is ground, weighted by the cosine. A tilted facet sees the plain, and a hollow
// sees its walls. A coarser level is the ground smoothed, so its height above the point measures hollows of its size.
float groundViewFactor(MapPoint point, vec3 normal, int finest) {
    float wall = 0.0;
    for (int index = (finest + 2) & ~1; index < LEVEL_COUNT; index += 2) {
        Level level = levelAt(index);
        Place place = placeOf(level, point.position);
        ivec2 cell = min(ivec2(place.texels), TILE_MASK);
        vec4 corners;
        bool inside = cornersOf(quadOf(level, place.tile, tileOf(level, place.tile)), cell, corners);
        if (inside) wall = max(wall, bilinear(corners, place.texels - vec2(cell)) - point.height / level.texel);
    }
    float tilted = max(1.0 - dot(normal, point.up), 0.0) / 2.0;
    return tilted + (1.0 - tilted) * wall * wall / (1.0 + wall * wall);
}

// The radiance of the surrounding ground under a distant light, taken as level, lit and scattering evenly.
float groundRadiance(Light light, vec3 up) {
    return liveGain() * light.irradiance * max(dot(light.direction, up), 0.0) * SOIL_DIFFUSE_ALBEDO;
}
