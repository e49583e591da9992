// SPDX-License-Identifier: MIT
// How much of each light reaches a point of the site, directly and by way of the ground.

// The part of a light's disk that is above the horizon, which is taken to be straight across the disk.
float visibleFraction(Light light, vec3 point, int level, float footprint) {
    vec3 up = normalize(fromMoonCentre(point));
    vec3 upward = up - light.direction * dot(up, light.direction);
    float cosElevation = max(length(upward), 1e-3);
    Ray below = Ray(point, normalize(light.direction - upward * SLANT * light.radius / cosElevation));
    Hit horizon;
    march(below, level, Sight(footprint, 1e-20, light.radius / cosElevation, 1e30), horizon);
    float x = clamp(horizon.cover, -1.0, 1.0);
    return clamp((acos(x) - x * sqrt(1.0 - x * x)) / PI, 0.0, 1.0);
}

// A lamp above the eye sends its rays over the eye's, so no ground that the eye sees is in its shadow.
bool lampCastsShadows() {
    return slotDirection(SLOT_LAMP_UP).z < 0.995;
}

float lampVisibility(vec3 point, int level, float footprint) {
    vec3 toLamp = eye + lampFromEye() - point;
    Hit hit;
    return march(Ray(point, normalize(toLamp)), level, Sight(footprint, 1e-20, 0.0, length(toLamp)), hit) ? 0.0 : 1.0;
}

// The part of a point's surroundings that is ground, weighted by the cosine. A tilted facet sees the plain, and a hollow
// sees its walls. A coarser level is the ground smoothed, so its height above the point measures hollows of its size.
float groundViewFactor(vec3 point, vec3 normal, int finest) {
    float height = heightOf(point);
    vec2 map = point.xy * MOON_RADIUS_M / (ORIGIN_RADIUS_M + height);
    float wall = 0.0;
    for (int index = (finest + 2) & ~1; index < LEVEL_COUNT; index += 2) {
        Level level = levelAt(index);
        vec2 position = map / level.texel - level.corner;
        ivec2 cell = ivec2(floor(position));
        vec4 corners;
        bool inside = cornersOf(level, tileOf(level, cell), cell, corners);
        vec2 rows = mix(corners.xz, corners.yw, fract(position.x));
        if (inside) wall = max(wall, mix(rows.x, rows.y, fract(position.y)) - height / level.texel);
    }
    float tilted = (1.0 - dot(normal, normalize(fromMoonCentre(point)))) / 2.0;
    return tilted + (1.0 - tilted) * wall * wall / (1.0 + wall * wall);
}

// The radiance of the surrounding ground under a distant light, taken as level, lit and scattering evenly.
float groundRadiance(Light light, vec3 point) {
    return liveGain() * light.irradiance * max(dot(light.direction, normalize(fromMoonCentre(point))), 0.0) * SOIL_DIFFUSE_ALBEDO;
}
