// SPDX-License-Identifier: MIT
// How much of each light reaches a point of the site, directly and by way of the ground.

// Under a low light most ground is deep in shadow. A few probes along the top of the disk prove that sooner than a
// search for the horizon would; when they find nothing, they prove nothing.
bool isSurelyHidden(Ray top, int index, bool worthTrying) {
    bool hidden = false;
    float t = 24.0 * LEVEL_LATTICE[index].z;
    for (bool going = worthTrying; going; t *= 2.0) {
        if (index + 1 < LEVEL_COUNT && t > 150.0 * LEVEL_LATTICE[min(index + 1, LEVEL_COUNT - 1)].z) ++index;
        Level level = levelAt(index);
        Track track = trackOf(top, t, 0.0, level);
        ivec2 cell = ivec2(floor(track.origin));
        Tile tile = tileOf(level, cell);
        float lowest = min(min(texelOf(tile, cell).x, texelOf(tile, cell + 1).x),
                           min(texelOf(tile, cell + ivec2(1, 0)).x, texelOf(tile, cell + ivec2(0, 1)).x));
        // A finer level may lie a little below this one.
        hidden = tile.present && all(notEqual(cell & TILE_MASK, ivec2(TILE_MASK))) && lowest - 0.3 > track.height.x;
        going = !hidden && track.height.x * level.texel < HIGHEST_M && (tile.present || index + 1 < LEVEL_COUNT);
    }
    return hidden;
}

// The part of a light's disk that is above the horizon, which is taken to be straight across the disk.
float visibleFraction(Light light, vec3 point, int level, float footprint) {
    vec3 up = normalize(fromMoonCentre(point));
    vec3 upward = up - light.direction * dot(up, light.direction);
    float cosElevation = max(length(upward), 1e-3);
    vec3 perRadius = upward * light.radius / cosElevation;
    bool hidden = isSurelyHidden(Ray(point, normalize(light.direction + SLANT * perRadius)), level, dot(up, light.direction) < 0.1);
    Hit horizon;
    // A range of less than nothing ends the march at once, in a software renderer too.
    march(Ray(point, normalize(light.direction - SLANT * perRadius)), level,
          Sight(footprint, 1e-20, light.radius / cosElevation, hidden ? -1.0 : 1e30), horizon);
    float x = hidden ? 1.0 : clamp(horizon.cover, -1.0, 1.0);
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
