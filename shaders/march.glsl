// SPDX-License-Identifier: MIT
// Rays against the levels. Sight and shadow use this one traversal, so they see one surface.
//
// A ray steps over the nodes of a tile's pyramid, from 64 cells down to 4, and then over single cells, where it meets
// the bilinear surface exactly. It drops into a finer level where one covers the ground, and climbs to a coarser one
// when it is well clear: the coarser levels are the top of the pyramid.

struct Ray {
    vec3 origin;
    vec3 direction;
};

// A stretch of ray on the map of one level, in its texels, against metres along the ray. The map is curved, so a
// straight ray's height is a parabola.
struct Track {
    vec2 origin;
    vec2 heading;
    vec3 height;
};

// What a ray is looking for. A level gives way to the next once that one's texel is under `footprint` + `spread` x distance.
struct Sight {
    float footprint;
    float spread;
    float diskRadius;  // 0 to stop at the first hit; otherwise that of a light, as a slope, whose horizon is wanted
    float range;
};

// A slanting horizon cuts a disk from further below its centre than a level one does: by up to this many radii.
const float SLANT = 3.0;

struct Hit {
    float cover;  // of a disk: where the horizon crosses it, in radii above its centre
    float distance;
    float depth;  // how far below the surface the ray was, in metres, if it came in underneath
    int level;
    ivec2 cell;
    vec2 within;
};

vec3 fromMoonCentre(vec3 point) {
    return vec3(point.xy, point.z + ORIGIN_RADIUS_M);
}

// Above the origin's height, without taking the difference of two radii.
float heightOf(vec3 point) {
    return (dot(point, point) + 2.0 * ORIGIN_RADIUS_M * point.z) / (ORIGIN_RADIUS_M + length(fromMoonCentre(point)));
}

Track trackOf(Ray ray, float t, float rise, Level level) {
    vec3 point = ray.origin + ray.direction * t;
    float height = heightOf(point);
    float perRadius = 1.0 / (ORIGIN_RADIUS_M + height);
    float climb = dot(fromMoonCentre(point), ray.direction) * perRadius;
    float toMap = MOON_RADIUS_M * perRadius / level.texel;
    vec2 heading = (ray.direction.xy - point.xy * climb * perRadius) * toMap;
    return Track(point.xy * toMap - level.corner, mix(heading, vec2(1e-20), lessThan(abs(heading), vec2(1e-20))),
                 vec3(height + rise * t, climb + rise, max(1.0 - climb * climb, 1e-6) * perRadius / 2.0) / level.texel);
}

float heightAt(Track track, float s) {
    return track.height.x + s * (track.height.y + s * track.height.z);
}

float climbAt(Track track, float s) {
    return track.height.y + 2.0 * s * track.height.z;
}

// The surface of a cell above the ray, as a quadratic in the distance beyond s.
vec3 overlap(Track track, float s, ivec2 cell, vec4 corners) {
    vec2 p = track.origin - vec2(cell) + track.heading * s;
    vec2 slope = corners.yz - corners.x;
    float twist = corners.w - corners.y - slope.y;
    return vec3(corners.x - heightAt(track, s) + dot(slope, p) + twist * p.x * p.y,
                dot(slope + twist * p.yx, track.heading) - climbAt(track, s),
                twist * track.heading.x * track.heading.y - track.height.z);
}

// Where the quadratic first reaches 0; far away if it never does.
float firstRoot(vec3 f) {
    float discriminant = f.y * f.y - 4.0 * f.z * f.x;
    float denominator = f.y + sqrt(max(discriminant, 0.0));
    if (f.x >= 0.0) return 0.0;
    return discriminant >= 0.0 && denominator > 0.0 ? -2.0 * f.x / denominator : 1e30;
}

// The slope to add to a ray, `travelled` from its origin, for it to graze the quadratic within `span`.
float liftOver(vec3 f, float travelled, float span) {
    vec2 at = vec2(f.z < 0.0 ? clamp(-0.5 * f.y / f.z, 0.0, span) : 0.0, span);
    vec2 lift = (f.x + at * (f.y + at * f.z)) / (travelled + at + 1e-9);
    return max(lift.x, lift.y);
}

// The secant of the slope of a cell across a track.
float slantAcross(Track track, vec4 corners) {
    vec2 gradient = (corners.yz + corners.w - corners.zy - corners.x) / 2.0;
    float across = dot(gradient, normalize(vec2(-track.heading.y, track.heading.x) + 1e-12));
    return min(sqrt(1.0 + across * across), SLANT);
}

// Where a ray comes down to the highest ground; negative if it never does.
float descentToGround(Ray ray) {
    float above = heightOf(ray.origin) - HIGHEST_M;
    float inward = -dot(fromMoonCentre(ray.origin), ray.direction);
    float excess = above * (above + 2.0 * (ORIGIN_RADIUS_M + HIGHEST_M));
    if (above <= 0.0) return 0.0;
    return inward > 0.0 && inward * inward > excess ? excess / (inward + sqrt(inward * inward - excess)) : -1.0;
}

// How far a track that is off a level goes before it enters; negative if it never does.
float entryInto(Level level, Track track) {
    vec2 low = (0.5 - track.origin) / track.heading;
    vec2 high = (vec2(level.tiles << TILE_BITS) - 1.5 - track.origin) / track.heading;
    vec2 enter = min(low, high);
    vec2 leave = max(low, high);
    return max(enter.x, enter.y) < min(leave.x, leave.y) ? max(enter.x, enter.y) : -1.0;
}

const int GOING = 0;
const int AT_CELL = 1;
const int COARSER = 2;
const int FINER = 3;
const int STOPPED = 4;
const int DRIFTED = 5;

// A ray's progress along its track.
struct Cursor {
    float s;
    ivec2 cell;
    int scale;  // of the square round the cell that is being tried: 0, or 2 to 6
};

// Where the track leaves the cursor's square, along each axis.
vec2 exitsOf(Track track, Cursor cursor, out ivec2 lastCell) {
    ivec2 forward = ivec2(greaterThan(track.heading, vec2(0.0)));
    lastCell = (((cursor.cell >> cursor.scale) + forward) << cursor.scale) - forward;
    return (vec2(lastCell + forward) - track.origin) / track.heading;
}

// Moves to `s` within the square, or out of it if `leave`. Cells are counted, so rounding cannot turn a ray back.
void advance(Track track, inout Cursor cursor, float s, bool leave, vec2 exits, ivec2 lastCell) {
    cursor.s = max(cursor.s, s);
    ivec2 cell = ivec2(floor(clamp(track.origin + track.heading * cursor.s, vec2(min(cursor.cell, lastCell)), vec2(max(cursor.cell, lastCell)))));
    ivec2 next = lastCell + ivec2(sign(track.heading));
    cursor.cell = ivec2(leave && exits.x <= exits.y ? next.x : cell.x, leave && exits.x > exits.y ? next.y : cell.y);
}

// Steps until the ray needs a cell's own surface, or another level. Finer levels are entered only before `finerUntil`.
int skipClearAir(Level level, Track track, float finerUntil, bool hasCoarser, inout Cursor cursor, out Tile tile) {
    float lowestAt = -0.5 * track.height.y / track.height.z;
    int state = GOING;
    while (state == GOING) {
        tile = tileOf(level, cursor.cell);
        Node node = nodeOf(tile, cursor.cell, max(cursor.scale, 2));
        ivec2 lastCell;
        vec2 exits = exitsOf(track, cursor, lastCell);
        float exit = min(exits.x, exits.y);
        float clearance = heightAt(track, max(min(lowestAt, exit), cursor.s)) - node.top;
        bool clear = clearance > 0.0;

        // A square twice as wide is likely to be clear too if the ray is a good part of this one's width above it.
        bool wellClear = clearance > 0.15 * float(1 << cursor.scale);
        int finerBits = cursor.scale == 0 ? 1 << ((cursor.cell.y & 3) * 4 + (cursor.cell.x & 3)) : 0xffff;
        float fall = (heightAt(track, cursor.s) - node.top) / max(-climbAt(track, cursor.s), 1e-20);
        if (!tile.present) {
            state = COARSER;
        } else {
            advance(track, cursor, clear ? exit : min(cursor.s + fall, exit), clear, exits, lastCell);
            if (clear) {
                // Only after real progress, or two levels could hand a ray back and forth for ever.
                if (wellClear && cursor.scale == TILE_BITS && hasCoarser && cursor.s > level.texel) state = COARSER;
                if (wellClear) cursor.scale = clamp(cursor.scale + 1, 2, TILE_BITS);
            } else if ((node.finer & finerBits) == finerBits && cursor.s < finerUntil) {
                state = FINER;
            } else if (cursor.scale == 0) {
                state = AT_CELL;
            } else {
                cursor.scale = cursor.scale > 2 ? cursor.scale - 1 : 0;
            }
        }
    }
    return state;
}

// Follows a ray from level `index`, and says whether the ground stopped it.
//
// Toward a disk the ray starts SLANT radii below its centre. Whatever it meets is a horizon, and it is then lifted as far
// as it can be without missing a higher one.
bool march(Ray ray, int index, Sight goal, out Hit hit) {
    const int LAST = LEVEL_COUNT - 1;
    const int MAX_CHANGES = 400;
    hit = Hit(-1.0, 0.0, 0.0, 0, ivec2(0), vec2(0.0));
    float rise = 0.0;
    float t = descentToGround(ray);
    float squareM = goal.footprint > 0.0 ? 0.0 : 1e9;
    int state = t < 0.0 ? COARSER : GOING;
    for (int change = 0; change < MAX_CHANGES && t >= 0.0 && state != STOPPED; ++change) {
        Level level = levelAt(index);
        Track track = trackOf(ray, t, rise, level);
        float finerUntil = index > 0 ? (level.texel - goal.footprint) / goal.spread - t : -1.0;
        float ownUntil = index < LAST ? (LEVEL_LATTICE[min(index + 1, LAST)].z - goal.footprint) / goal.spread - t : 1e30;
        int scale = findMSB(int(min(squareM / level.texel, 64.0)));
        Cursor cursor = Cursor(0.0, ivec2(floor(clamp(track.origin, -1.0, 1e8))), scale < 2 ? 0 : scale);

        bool escaped = (track.height.x * level.texel > HIGHEST_M && track.height.y >= 0.0) || t > goal.range;
        state = escaped || ownUntil < 0.0 ? COARSER : GOING;
        while (state == GOING) {
            Tile tile;
            state = skipClearAir(level, track, finerUntil, index < LAST, cursor, tile);
            // A track is straight on the map and a climbing ray is not: they part by s^2 x climb / radius.
            if (state == AT_CELL && goal.diskRadius == 0.0 && cursor.s * cursor.s > 0.02 * MOON_RADIUS_M * level.texel) state = DRIFTED;
            if (state != AT_CELL) break;

            vec4 corners;
            ivec2 lastCell;
            vec2 exits = exitsOf(track, cursor, lastCell);
            float span = max(min(exits.x, exits.y) - cursor.s, 0.0);
            state = cornersOf(level, tile, cursor.cell, corners) && cursor.s <= min(ownUntil, goal.range - t) ? GOING : COARSER;
            if (state != GOING) break;
            vec3 f = overlap(track, cursor.s, cursor.cell, corners);
            if (goal.diskRadius > 0.0) {
                float radii = (rise + liftOver(f, t + cursor.s, span) * level.texel) / goal.diskRadius - SLANT;
                hit.cover = max(hit.cover, radii / (radii > -SLANT ? slantAcross(track, corners) : 1.0));
                float lifted = (SLANT + min(hit.cover, hit.cover * SLANT)) * goal.diskRadius;
                track.height.xy += (lifted - rise) / level.texel * vec2(t, 1.0);
                rise = lifted;
                if (hit.cover >= 1.0) state = STOPPED;
            } else if (firstRoot(f) <= span) {
                float s = cursor.s + firstRoot(f);
                vec2 within = clamp(track.origin - vec2(cursor.cell) + track.heading * s, 0.0, 1.0);
                hit = Hit(1.0, t + s, max(f.x, 0.0) * level.texel, index, cursor.cell, within);
                state = STOPPED;
            }
            advance(track, cursor, cursor.s + span, true, exits, lastCell);
        }

        squareM = float(1 << cursor.scale) * level.texel * (state == COARSER ? 2.0 : 0.5);
        if (escaped) {
            t = -1.0;
        } else if (state == COARSER && index == LAST) {
            float entry = cursor.s == 0.0 ? entryInto(level, track) : -1.0;
            t = entry > 0.0 ? t + entry : -1.0;
        } else {
            t += cursor.s;
            index += state == FINER ? -1 : state == DRIFTED ? 0 : 1;
        }
    }
    return state == STOPPED;
}
