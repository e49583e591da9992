// SPDX-License-Identifier: MIT
// Rays against the levels and their solid rocks. Sight and shadow use this one traversal, so they see one surface.
//
// It walks a pyramid of maximum heights (Tevs, Ihrke and Seidel 2008):
//   march           tries the rocks over each leaf that has some;
//     findLeaf      hands the ray from level to level and from tile to tile;
//       crossTile   steps over the nodes that lie wholly below the ray, until a leaf of 4 x 4 cells does not;
//     crossLeaf     tests that leaf's cells, against their exact bilinear surfaces.
// The rarer a step, the further out is its loop, since a software renderer runs every loop's body at least once.

// What a ray is looking for. It sees the level whose texel is just under its footprint, the larger of `leastFootprint`
// and `spread` x t.
struct Query {
    bool isShadow;  // It wants the horizon, and not the first hit. It never goes to a finer level.
    Ray ray;        // A shadow's aims at the bottom of its light.
    float leastFootprint;
    float spread;
    float mostLift;  // what a shadow ray's slope lacks of the light's top
    vec3 toMiddle;   // of what it aims at
};

// How far a ray has come, and what it has found.
struct March {
    float t;
    float range;  // A hit shortens it.
    int level;
    int scale;      // of the node to try next
    int stepsLeft;  // Every loop counts these off, so that no table can hold a ray for ever.
    float lift;     // what a shadow ray's slope lacks of the horizon
    int hitLevel;
    int hitRock;     // its entry, or 0
    float hitDepth;  // metres under the surface, for a ray that comes in through the site's side
};

const int MOST_STEPS = 8192;

March marchFrom(float t, float range, int level, int scale) {
    return March(t, range, level, scale, MOST_STEPS, 0.0, level, 0, 0.0);
}

// A ray's place in one level.
struct Cursor {
    Level level;
    Track track;
    float s;
    float end;         // of the track
    float finerUntil;  // the s up to which the footprint resolves a finer level
    Tile tile;
    vec2 node;  // the last that was tried
    float nodeExit;
};

// What a ray does next.
const int KEEP_GOING = 0;
const int TEST_LEAF = 1;
const int RETRACK = 2;  // It stays in the level, on a fresh track.
const int GO_FINER = 3;
const int GO_COARSER = 4;
const int STOP = 5;

int levelStep(int next) {
    return next == GO_FINER ? -1 : next == GO_COARSER ? 1 : 0;
}

// Steps until the ray needs a leaf's cells or another level, or has crossed the tile.
int crossTile(bool isShadow, inout March state, inout Cursor at) {
    // A node twice as wide is likely to be clear too if the ray is this part of the present one's width above it.
    float ample = isShadow ? 0.05 : 0.15;
    Track track = at.track;
    float tileExit = min(exitFrom(track, ivec2(0), TILE_SCALE), at.end);
    float lowestAt = -0.5 * track.height.y / track.height.z;
    int next;
    bool crossed;
    do {
        // Hold the ray's lowest point within the node against the node's top.
        ivec2 square = cellAt(track, at.s) >> state.scale;
        at.node = nodeFields(at.tile, square, state.scale);
        at.nodeExit = max(min(exitFrom(track, square, state.scale), tileExit), at.s);
        float top = topOf(at.tile, at.node);
        float clearance = heightAt(track, clamp(lowestAt, at.s, at.nodeExit)) - top;
        bool clear = clearance > 0.0;
        bool wellClear = clearance > ample * float(1 << state.scale);

        // Cross a clear node and try a wider one. Otherwise come down to its top, and look closer.
        float downToTop = isShadow ? 0.0 : max(heightAt(track, at.s) - top, 0.0) / max(-climbAt(track, at.s), 1e-20);
        at.s = clear ? at.nodeExit : min(at.s + downToTop, at.nodeExit);
        crossed = clear && at.s >= tileExit;
        next = !clear && state.scale == LEAF_SCALE ? TEST_LEAF : KEEP_GOING;
        if (!isShadow) {
            // Coarser levels serve as the top of the pyramid: but only after real progress, or two would take turns.
            bool staysClear = wellClear && heightAt(track, at.s + 2.0 * float(TILE_SIDE) * at.level.texel) > top;
            bool hasCoarser = state.scale == TILE_SCALE && state.level < LAST_LEVEL && at.s > at.level.texel;
            next = staysClear && hasCoarser ? GO_COARSER : next;
            next = !clear && isAllFiner(at.node) && at.s < at.finerUntil ? GO_FINER : next;
        }
        state.scale = clamp(state.scale + (wellClear ? 1 : clear ? 0 : -1), LEAF_SCALE, TILE_SCALE);
    } while (--state.stepsLeft > 0 && next == KEEP_GOING && !crossed);
    return next;
}

// Follows the ray to the next leaf that it may touch, if there is one.
bool findLeaf(Query query, inout March state, out Cursor at) {
    int next;
    do {
        // Lay a track in the present level, as far as the footprint suits it.
        at.level = levelAt(state.level);
        at.track = trackOf(query.ray, state.t, state.lift, at.level);
        at.s = 0.0;
        at.finerUntil = state.level > 0 ? at.level.texel / query.spread - state.t : -1.0;
        float ownUntil = state.level < LAST_LEVEL ? at.level.nextTexel / query.spread - state.t : NEVER;
        at.end = min(min(ownUntil, state.range - state.t), trackLength(at.track, at.level, query.isShadow ? 0.25 : 0.05));
        bool escaped = at.track.height.x * at.level.texel > HIGHEST_M - eyeHeight && at.track.height.y >= 0.0;

        // Cross its tiles.
        do {
            at.track = inTileAt(at.track, at.s);
            at.tile = tileOf(at.level, at.track.tile);
            next = GO_COARSER;
            if (at.tile.present && at.end > 0.0 && !escaped) next = crossTile(query.isShadow, state, at);
        } while (next == KEEP_GOING && at.s < at.end && state.stepsLeft > 0);

        // Hand the ray on. The last level has none after it, but a ray that began outside may yet come in.
        if (next == KEEP_GOING) next = at.s >= ownUntil ? GO_COARSER : RETRACK;
        if (next == GO_COARSER && state.level == LAST_LEVEL) {
            at.s = query.isShadow || at.s > 0.0 ? NEVER : entryInto(at.level, at.track);
            next = RETRACK;
        }
        if (next != TEST_LEAF) {
            state.t += at.s;
            state.level += levelStep(next);
            if (next == GO_FINER) state.scale = min(state.scale + 1, TILE_SCALE);
            if (--state.stepsLeft <= 0 || escaped || !(state.t < state.range)) next = STOP;
        }
    } while (next != TEST_LEAF && next != STOP);
    return next == TEST_LEAF;
}

// Tests the leaf's cells in turn, and says whether the ray goes on. `finer` has a bit for each that a finer level covers.
bool crossLeaf(Query query, inout March state, Cursor at, int finer) {
    Track track = at.track;
    Quad quad = quadOf(at.level, track.tile, at.tile);
    float top = topOf(at.tile, at.node);
    int next;
    bool crossed;
    do {
        ivec2 cell = cellAt(track, at.s);
        float span = max(min(exitFrom(track, cell, 0), at.nodeExit) - at.s, 0.0);
        vec4 corners;
        next = cornersOf(quad, cell, corners) ? KEEP_GOING : GO_COARSER;
        if (!query.isShadow && (finer >> ((cell.y & 3) * 4 + (cell.x & 3)) & 1) != 0 && at.s < at.finerUntil) next = GO_FINER;
        vec3 above = surfaceAboveRay(track, at.s, cell, corners);
        span = next == KEEP_GOING ? span : 0.0;

        if (query.isShadow) {
            // Lift the ray over the cell, so that only a higher horizon can meet it again.
            float more = next == KEEP_GOING ? liftOver(above, state.t + at.s, span) : 0.0;
            track.height.xy += more * vec2(state.t, 1.0);
            state.lift += more * at.level.texel;
            if (state.lift > query.mostLift) next = STOP;
        } else if (next == KEEP_GOING && firstRoot(above) <= span) {
            state.range = state.t + at.s + firstRoot(above);
            state.hitLevel = state.level;
            state.hitRock = 0;
            state.hitDepth = max(above.x, 0.0) * at.level.texel;
            next = STOP;
        }
        at.s += span;
        crossed = at.s + NUDGE * at.level.texel >= at.nodeExit || (heightAt(track, at.s) > top && track.height.y > 0.0);
    } while (--state.stepsLeft > 0 && next == KEEP_GOING && !crossed);

    // Far from its origin a ray must gain at least one rounding of t, or it could come back to this leaf.
    state.t = max(state.t + (next == KEEP_GOING ? at.nodeExit : at.s), state.t * (1.0 + 2e-7));
    state.level += levelStep(next);
    return next != STOP && state.level < LEVEL_COUNT;
}

// Tries each rock of a leaf's list. The last has the sign bit.
void crossRocks(Query query, inout March state, int rocks, int level) {
    const int STEPS_PER_ROCK = 8;
    Ray ray = Ray(query.ray.origin, query.toMiddle);
    int first = firstOfList(rocks);
    bool going = rocks != 0;
    for (int i = 0; going && i < MOST_ROCKS_PER_LEAF; ++i) {
        int listed = tableWord(first + i);
        int entry = listed & 0x7fffffff;
        RockPass pass = passRock(entry, ray, state.range, query.mostLift, query.spread, query.leastFootprint);
        if (query.isShadow) {
            state.lift = max(state.lift, pass.lift);
        } else if (pass.distance < state.range) {
            state.range = pass.distance;
            state.hitLevel = level;
            state.hitRock = entry;
        }
        state.stepsLeft -= STEPS_PER_ROCK;
        going = listed > 0 && state.lift <= query.mostLift;
    }
}

March march(Query query, March state) {
    int tried = 0;
    bool going = state.t < state.range;
    while (going) {
        // Follow the ground as far as a leaf whose rocks are new to the ray.
        int rocks = 0;
        int level;
        do {
            Cursor at;
            going = findLeaf(query, state, at);
            level = state.level;
            Leaf leaf = leafOf(at.tile, at.node);
            bool leftToFiner = !query.isShadow && leaf.finer != 0 && at.s < at.finerUntil;
            if (going && leaf.rocks != tried && !leftToFiner) rocks = leaf.rocks;
            if (going) going = crossLeaf(query, state, at, leaf.finer) && state.stepsLeft > 0;
        } while (going && rocks == 0);

        if (SOLID_ROCKS) crossRocks(query, state, state.lift <= query.mostLift ? rocks : 0, level);
        tried = rocks;
        going = SOLID_ROCKS && going && state.t < state.range && state.lift <= query.mostLift && state.stepsLeft > 0;
    }
    return state;
}
