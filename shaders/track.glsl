// SPDX-License-Identifier: MIT
// A stretch of ray on the map of one level, and where it meets one cell.
//
// `t` is metres along a ray from its origin, and `s` metres along a track from its start. A quadratic is a vec3 of
// coefficients: q.x + q.y s + q.z s^2.

// In the level's texels, against s.
struct Track {
    ivec2 tile;    // from whose first texel `origin` counts
    vec2 origin;
    vec2 heading;  // never 0 along either axis
    vec3 height;   // a quadratic, since the ground curves away beneath a straight ray
};

// The track of a ray from `t` onward, with `lift` added to its slope.
Track trackOf(Ray ray, float t, float lift, Level level) {
    MapPoint point = onMap(ray.origin + ray.direction * t);
    float climb = dot(point.up, ray.direction);
    float bend = max(1.0 - climb * climb, 1e-6) * point.curvature / 2.0;
    vec2 heading = (ray.direction.xy - point.up.xy * climb) * (MOON_RADIUS_M * point.curvature / level.texel);
    heading = mix(heading, vec2(1e-20), lessThan(abs(heading), vec2(1e-20)));
    Place place = placeOf(level, point.position);
    return Track(place.tile, place.texels, heading, vec3(point.height + lift * t, climb + lift, bend) / level.texel);
}

float heightAt(Track track, float s) {
    return track.height.x + s * (track.height.y + s * track.height.z);
}

float climbAt(Track track, float s) {
    return track.height.y + 2.0 * s * track.height.z;
}

// A track ends after this many texels, where positions still round to well under a nudge.
const float LONGEST_TRACK = 2048.0;
const float NUDGE = 2e-3;

// A track is straight on the map and a climbing ray is not: they part by s^2 x climb / radius.
float trackLength(Track track, Level level, float driftTexels) {
    const float LEAST_CLIMB = 0.05;  // stands for the map's own distortion
    float climb = abs(track.height.y) * level.texel + LEAST_CLIMB;
    return min(sqrt(driftTexels * level.texel * MOON_RADIUS_M / climb), LONGEST_TRACK * level.texel);
}

// At a boundary, this is in the square that the track is entering, however s was rounded.
vec2 positionJustAfter(Track track, float s) {
    return track.origin + NUDGE * sign(track.heading) + track.heading * s;
}

// The same track, counted from the tile that it is in at s.
Track inTileAt(Track track, float s) {
    vec2 tiles = floor(positionJustAfter(track, s) / float(TILE_SIDE));
    return Track(track.tile + ivec2(tiles), track.origin - tiles * float(TILE_SIDE), track.heading, track.height);
}

ivec2 cellAt(Track track, float s) {
    return ivec2(clamp(positionJustAfter(track, s), 0.0, float(TILE_MASK)));
}

// The s at which a track leaves one of its tile's squares of 2^scale cells.
float exitFrom(Track track, ivec2 square, int scale) {
    ivec2 forward = ivec2(greaterThan(track.heading, vec2(0.0)));
    vec2 byAxis = (vec2((square + forward) << scale) - track.origin) * (1.0 / track.heading);
    return min(byAxis.x, byAxis.y);
}

// The s at which a track that is off a level enters it, by the slab test; or NEVER.
float entryInto(Level level, Track track) {
    vec2 origin = vec2(track.tile << TILE_BITS) + track.origin;
    vec2 toFirstCell = (0.5 - origin) / track.heading;
    vec2 toLastCell = (vec2(level.tiles << TILE_BITS) - 1.5 - origin) / track.heading;
    vec2 enter = min(toFirstCell, toLastCell);
    vec2 leave = max(toFirstCell, toLastCell);
    float s = max(enter.x, enter.y);
    return s > 0.0 && s < min(leave.x, leave.y) ? s : NEVER;
}

// How far a cell's bilinear surface is above the ray, as a quadratic in the distance beyond s.
vec3 surfaceAboveRay(Track track, float s, ivec2 cell, vec4 corners) {
    vec2 within = track.origin - vec2(cell) + track.heading * s;
    vec2 slope = corners.yz - corners.x;
    float twist = corners.w - corners.y - slope.y;
    return vec3(corners.x - heightAt(track, s) + dot(slope, within) + twist * within.x * within.y,
                dot(slope + twist * within.yx, track.heading) - climbAt(track, s),
                twist * track.heading.x * track.heading.y - track.height.z);
}

// Where a quadratic first reaches 0, in the form of the root that stays exact as the quadratic becomes a line.
float firstRoot(vec3 q) {
    float discriminant = q.y * q.y - 4.0 * q.z * q.x;
    float denominator = q.y + sqrt(max(discriminant, 0.0));
    if (q.x >= 0.0) return 0.0;
    return discriminant >= 0.0 && denominator > 0.0 ? -2.0 * q.x / denominator : NEVER;
}

// The slope to add to a ray at `t` for it to clear the surface within `span`. It is deepest at the span's end, or where
// the surface turns over.
float liftOver(vec3 above, float t, float span) {
    float deepest = above.z < 0.0 ? clamp(-0.5 * above.y / above.z, 0.0, span) : span;
    return max(above.x + deepest * (above.y + deepest * above.z), 0.0) / (t + deepest + 1e-9);
}
