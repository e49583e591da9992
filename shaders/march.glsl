// SPDX-License-Identifier: MIT
// Rays against the levels. Sight and shadow use this one traversal, so they see one surface.
//
// It is a max-height pyramid traversal, in three nested loops:
//   march         hands the ray from level to level: to a finer one where that covers the ground, and to a coarser one
//                 when the ray is well clear, so that the coarser levels serve as the top of the pyramid;
//   crossLevel    tests the cells of one level that the ray may touch, against their exact bilinear surfaces;
//   skipClearAir  finds those cells, by stepping over the nodes of a tile's pyramid that lie wholly below the ray.
//
// `t` is metres along the ray from its origin, and `s` metres from where it entered the current level. A quadratic is a
// vec3 of coefficients: q.x + q.y s + q.z s^2.

struct Ray {
    vec3 origin;
    vec3 direction;
};

// A stretch of ray on the map of one level, in its texels, against s.
struct Track {
    vec2 origin;
    vec2 heading;  // never 0 along either axis
    vec3 height;   // a quadratic, since the ground curves away beneath a straight ray
};

// What a ray is looking for. A level gives way to the next once that one's texel is under `footprint` + `spread` x t.
struct Sight {
    float footprint;   // metres
    float spread;      // radians, above 0
    float diskRadius;  // 0 to stop at the first hit; otherwise that of a light, as a slope, whose horizon is wanted
    float range;       // metres
};

struct Hit {
    float cover;  // of a disk: where the horizon crosses it, in radii above its centre
    float distance;
    float depth;  // how far below the surface the ray was, in metres, if it came in underneath
    int level;
    ivec2 cell;
    vec2 within;  // the cell, from 0 to 1
};

// A slanting horizon cuts a disk from further below its centre than a level one does: by up to this many radii.
const float SLANT = 3.0;

const float NEVER = 1e30;

// ---- The curved Moon ----

vec3 fromMoonCentre(vec3 point) {
    return vec3(point.xy, point.z + ORIGIN_RADIUS_M);
}

// Above the origin's height, without taking the difference of two radii.
float heightOf(vec3 point) {
    return (dot(point, point) + 2.0 * ORIGIN_RADIUS_M * point.z) / (ORIGIN_RADIUS_M + length(fromMoonCentre(point)));
}

// The t at which a ray enters the sphere through the highest ground; negative if it never does.
float descentToGround(Ray ray) {
    float above = heightOf(ray.origin) - HIGHEST_M;
    float inward = -dot(fromMoonCentre(ray.origin), ray.direction);
    float excess = above * (above + 2.0 * (ORIGIN_RADIUS_M + HIGHEST_M));  // of the origin's squared radius over the sphere's
    if (above <= 0.0) return 0.0;
    return inward > 0.0 && inward * inward > excess ? excess / (inward + sqrt(inward * inward - excess)) : -1.0;
}

// The track of a ray from `t` onward, with `lift` added to its slope.
Track trackOf(Ray ray, float t, float lift, Level level) {
    vec3 point = ray.origin + ray.direction * t;
    float height = heightOf(point);
    float curvature = 1.0 / (ORIGIN_RADIUS_M + height);
    float climb = dot(fromMoonCentre(point), ray.direction) * curvature;
    float bend = max(1.0 - climb * climb, 1e-6) * curvature / 2.0;

    float toMap = MOON_RADIUS_M * curvature / level.texel;
    vec2 heading = (ray.direction.xy - point.xy * climb * curvature) * toMap;
    heading = mix(heading, vec2(1e-20), lessThan(abs(heading), vec2(1e-20)));
    return Track(point.xy * toMap - level.corner, heading, vec3(height + lift * t, climb + lift, bend) / level.texel);
}

float heightAt(Track track, float s) {
    return track.height.x + s * (track.height.y + s * track.height.z);
}

float climbAt(Track track, float s) {
    return track.height.y + 2.0 * s * track.height.z;
}

// A track is straight on the map and a climbing ray is not: they part by s^2 x climb / radius.
bool hasDrifted(Level level, float s) {
    const float MOST_DRIFT_TEXELS = 0.02;
    return s * s > MOST_DRIFT_TEXELS * MOON_RADIUS_M * level.texel;
}

// The s at which a track that is off a level enters it, by the slab test; negative if it never does.
float entryInto(Level level, Track track) {
    vec2 toFirstCell = (0.5 - track.origin) / track.heading;
    vec2 toLastCell = (vec2(level.tiles << TILE_BITS) - 1.5 - track.origin) / track.heading;
    vec2 enter = min(toFirstCell, toLastCell);
    vec2 leave = max(toFirstCell, toLastCell);
    return max(enter.x, enter.y) < min(leave.x, leave.y) ? max(enter.x, enter.y) : -1.0;
}

// ---- One cell. Its `corners` are the heights that cornersOf gives. ----

// How far the cell's bilinear surface is above the ray, as a quadratic in the distance beyond s.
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

// The slope to add to a ray at `t` for it to graze the surface within `span`: the greater of what the crest of `above`
// and the span's end need.
float liftOver(vec3 above, float t, float span) {
    float crest = above.z < 0.0 ? clamp(-0.5 * above.y / above.z, 0.0, span) : 0.0;
    vec2 at = vec2(crest, span);
    vec2 lifts = (above.x + at * (above.y + at * above.z)) / (t + at + 1e-9);
    return max(lifts.x, lifts.y);
}

// The secant of the slope of a cell across a track.
float slantAcross(Track track, vec4 corners) {
    vec2 gradient = (corners.yz + corners.w - corners.zy - corners.x) / 2.0;
    float across = dot(gradient, normalize(vec2(-track.heading.y, track.heading.x) + 1e-12));
    return min(sqrt(1.0 + across * across), SLANT);
}

// ---- One level ----

// What a ray does next.
const int KEEP_GOING = 0;
const int TEST_CELL = 1;   // it may touch the cell under the cursor
const int GO_COARSER = 2;  // it has left the level, or no longer needs it
const int GO_FINER = 3;
const int RETRACK = 4;     // it stays in the level, on a fresh track
const int STOP = 5;        // it has met the ground, or the whole disk is hidden

// A square of scale k is 2^k cells wide. The pyramid has no nodes of scale 1.
const int CELL_SCALE = 0;
const int LEAF_SCALE = 2;
const int TILE_SCALE = TILE_BITS;

// A ray's progress along its track.
struct Cursor {
    float s;
    ivec2 cell;
    int scale;  // of the square round the cell that is being tried
};

// Where a track leaves the cursor's square.
struct Exit {
    vec2 byAxis;     // the s of its far side along x, and along y
    float s;         // the nearer of the two
    ivec2 lastCell;  // the square's far corner
};

Exit exitOf(Track track, Cursor cursor) {
    ivec2 forward = ivec2(greaterThan(track.heading, vec2(0.0)));
    ivec2 lastCell = (((cursor.cell >> cursor.scale) + forward) << cursor.scale) - forward;
    vec2 byAxis = (vec2(lastCell + forward) - track.origin) / track.heading;
    return Exit(byAxis, min(byAxis.x, byAxis.y), lastCell);
}

// Moves to `s` within the square, or out of it if `leave`. Cells are counted, so rounding cannot turn a ray back.
void advance(Track track, inout Cursor cursor, float s, bool leave, Exit exit) {
    cursor.s = max(cursor.s, s);
    vec2 position = track.origin + track.heading * cursor.s;
    ivec2 inside = ivec2(floor(clamp(position, vec2(min(cursor.cell, exit.lastCell)), vec2(max(cursor.cell, exit.lastCell)))));
    ivec2 beyond = exit.lastCell + ivec2(sign(track.heading));
    cursor.cell = ivec2(leave && exit.byAxis.x <= exit.byAxis.y ? beyond.x : inside.x,
                        leave && exit.byAxis.x > exit.byAxis.y ? beyond.y : inside.y);
}

// Whether a finer level covers the whole of the cursor's square.
bool finerCovers(Node node, Cursor cursor) {
    const int ALL_CELLS = 0xffff;
    int cells = cursor.scale == CELL_SCALE ? 1 << ((cursor.cell.y & 3) * 4 + (cursor.cell.x & 3)) : ALL_CELLS;
    return (node.finer & cells) == cells;
}

// Steps until the ray needs a cell's own surface, or another level. Finer levels are entered only before `finerUntil`.
int skipClearAir(Level level, Track track, float finerUntil, bool hasCoarser, inout Cursor cursor, out Tile tile) {
    // A square twice as wide is likely to be clear too if the ray is this part of the present one's width above it.
    const float WELL_CLEAR = 0.15;
    float lowestAt = -0.5 * track.height.y / track.height.z;
    int next = KEEP_GOING;
    while (next == KEEP_GOING) {
        // Hold the ray's lowest point within the square against the highest ground in it.
        tile = tileOf(level, cursor.cell);
        Node node = nodeOf(tile, cursor.cell, max(cursor.scale, LEAF_SCALE));
        Exit exit = exitOf(track, cursor);
        float clearance = heightAt(track, max(min(lowestAt, exit.s), cursor.s)) - node.top;
        bool clear = clearance > 0.0;
        bool wellClear = clearance > WELL_CLEAR * float(1 << cursor.scale);
        bool covered = finerCovers(node, cursor);
        float downToTop = (heightAt(track, cursor.s) - node.top) / max(-climbAt(track, cursor.s), 1e-20);
        if (!tile.present) {
            next = GO_COARSER;
        } else {
            // Cross a clear square and try a wider one. Otherwise come down to its top, and look closer.
            advance(track, cursor, clear ? exit.s : min(cursor.s + downToTop, exit.s), clear, exit);
            if (clear) {
                // Only after real progress, or two levels could hand a ray back and forth for ever.
                if (wellClear && cursor.scale == TILE_SCALE && hasCoarser && cursor.s > level.texel) next = GO_COARSER;
                if (wellClear) cursor.scale = clamp(cursor.scale + 1, LEAF_SCALE, TILE_SCALE);
            } else if (covered && cursor.s < finerUntil) {
                next = GO_FINER;
            } else if (cursor.scale == CELL_SCALE) {
                next = TEST_CELL;
            } else {
                cursor.scale = cursor.scale > LEAF_SCALE ? cursor.scale - 1 : CELL_SCALE;
            }
        }
    }
    return next;
}

// The t from which a level's texel is too small for the ray to tell apart.
float unresolvedFrom(int index, Sight goal) {
    return (LEVEL_LATTICE[index].z - goal.footprint) / goal.spread;
}

const int LAST_LEVEL = LEVEL_COUNT - 1;

// Follows a track that starts at `t` through level `index`, until the ray is done with it.
int crossLevel(int index, Track track, float t, Sight goal, bool escaped, inout Cursor cursor, inout float lift, inout Hit hit) {
    Level level = levelAt(index);
    float finerUntil = index > 0 ? unresolvedFrom(index, goal) - t : -1.0;
    float ownUntil = index < LAST_LEVEL ? unresolvedFrom(min(index + 1, LAST_LEVEL), goal) - t : NEVER;
    int next = escaped || ownUntil < 0.0 ? GO_COARSER : KEEP_GOING;
    while (next == KEEP_GOING) {
        // Find the next cell that the ray may touch.
        Tile tile;
        next = skipClearAir(level, track, finerUntil, index < LAST_LEVEL, cursor, tile);
        if (next == TEST_CELL && goal.diskRadius == 0.0 && hasDrifted(level, cursor.s)) next = RETRACK;
        if (next != TEST_CELL) break;

        // Fetch its surface.
        vec4 corners;
        Exit exit = exitOf(track, cursor);
        float span = max(exit.s - cursor.s, 0.0);
        next = cornersOf(level, tile, cursor.cell, corners) && cursor.s <= min(ownUntil, goal.range - t) ? KEEP_GOING : GO_COARSER;
        if (next != KEEP_GOING) break;
        vec3 above = surfaceAboveRay(track, cursor.s, cursor.cell, corners);

        if (goal.diskRadius > 0.0) {
            // The cell may be the disk's highest horizon yet. Lift the ray as far as it can go without missing a higher.
            float radii = (lift + liftOver(above, t + cursor.s, span) * level.texel) / goal.diskRadius - SLANT;
            hit.cover = max(hit.cover, radii / (radii > -SLANT ? slantAcross(track, corners) : 1.0));
            float newLift = (SLANT + min(hit.cover, hit.cover * SLANT)) * goal.diskRadius;
            track.height.xy += (newLift - lift) / level.texel * vec2(t, 1.0);
            lift = newLift;
            if (hit.cover >= 1.0) next = STOP;
        } else if (firstRoot(above) <= span) {
            // A line of sight ends at its first hit.
            float s = cursor.s + firstRoot(above);
            vec2 within = clamp(track.origin - vec2(cursor.cell) + track.heading * s, 0.0, 1.0);
            hit = Hit(1.0, t + s, max(above.x, 0.0) * level.texel, index, cursor.cell, within);
            next = STOP;
        }
        advance(track, cursor, cursor.s + span, true, exit);
    }
    return next;
}

// ---- All the levels ----

// At the start of a track, trying the widest square that is at most `squareM` wide.
Cursor cursorOn(Level level, Track track, float squareM) {
    int scale = findMSB(int(min(squareM / level.texel, float(1 << TILE_SCALE))));
    return Cursor(0.0, ivec2(floor(clamp(track.origin, -1.0, 1e8))), scale < LEAF_SCALE ? CELL_SCALE : scale);
}

// Follows a ray from level `index`, and says whether the ground stopped it.
//
// Toward a disk the ray must start SLANT radii below its centre. Whatever it meets is a horizon, and `hit.cover` is the
// highest.
bool march(Ray ray, int index, Sight goal, out Hit hit) {
    const int MOST_TRACKS = 400;
    hit = Hit(-1.0, 0.0, 0.0, 0, ivec2(0), vec2(0.0));
    float lift = 0.0;
    float t = descentToGround(ray);  // negative once the ray can meet nothing more
    // A ray with a footprint leaves the ground, and starts with single cells. The eye's starts with whole tiles.
    float squareM = goal.footprint > 0.0 ? 0.0 : 1e9;
    int next = KEEP_GOING;
    for (int tracks = 0; tracks < MOST_TRACKS && t >= 0.0 && next != STOP; ++tracks) {
        Level level = levelAt(index);
        Track track = trackOf(ray, t, lift, level);
        Cursor cursor = cursorOn(level, track, squareM);
        bool escaped = (track.height.x * level.texel > HIGHEST_M && track.height.y >= 0.0) || t > goal.range;
        next = crossLevel(index, track, t, goal, escaped, cursor, lift, hit);

        // Hand the ray on, with the size of square to try first.
        squareM = float(1 << cursor.scale) * level.texel * (next == GO_COARSER ? 2.0 : 0.5);
        if (escaped) {
            t = -1.0;
        } else if (next == GO_COARSER && index == LAST_LEVEL) {
            // There is nothing coarser. A ray that began outside the site may yet come into it.
            float entry = cursor.s == 0.0 ? entryInto(level, track) : -1.0;
            t = entry > 0.0 ? t + entry : -1.0;
        } else {
            t += cursor.s;
            index += next == GO_FINER ? -1 : next == RETRACK ? 0 : 1;
        }
    }
    return next == STOP;
}
