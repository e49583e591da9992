// SPDX-License-Identifier: MIT
// What shading needs of the ground at a point.
//
// A level gives way to the next when the footprint reaches that one's texel. The two surfaces then differ by less than
// a pixel, but their slopes and shadows do not, so these are cross-faded over the footprint's last doubling.

struct Ground {
    vec2 gradient;
    float rock;      // 1 on a rock that is a height field
    float albedo;    // of the soil, relative to its Hapke set's
    float tanTheta;  // of the roughness that is not drawn
    float level;     // with a fraction where it fades into the next, by distance or at its edge
    float texel;     // metres, fading in the same way
};

void addShare(inout Ground sum, Ground part, float share) {
    sum = Ground(sum.gradient + share * part.gradient, sum.rock + share * part.rock, sum.albedo + share * part.albedo,
                 sum.tanTheta + share * part.tanTheta, sum.level + share * part.level, sum.texel + share * part.texel);
}

// An entry holds the corners of a square of 4 x 4 cells. `texels` count from the quad's first.
float albedoAt(Quad quad, vec2 texels) {
    if (TABLE_ALBEDO < 0) return 1.0;
    ivec2 square = (ivec2(texels) & TILE_MASK) >> 2;
    vec4 codes = tablePixel(TABLE_ALBEDO + (slotNumber(tileHolding(quad, ivec2(texels))) * 16 + square.y) * 16 + square.x);
    return bilinear(codes, fract(texels / 4.0)) * (255.0 / ALBEDO_CODE_OF_ONE);
}

// One level's ground, from every `stride`th texel, and its height in metres above the eye. False if the level ends there.
bool groundIn(Level level, int index, int stride, vec2 position, out Ground ground, out float height) {
    // The four nearest tiles hold every texel that is needed.
    Place place = placeOf(level, position - float(TILE_SIDE / 2) * level.texel);
    Quad quad = quadOf(level, place.tile, tileOf(level, place.tile));
    vec2 texels = place.texels + float(TILE_SIDE / 2);
    ivec2 cell = ivec2(texels) & -stride;
    vec2 within = (texels - vec2(cell)) / float(stride);

    vec4 heights, rocks;
    bool present = true;
    for (int i = 0; i < 4; ++i) {
        ivec2 texel = cell + stride * ivec2(i & 1, i >> 1);
        Tile tile = tileHolding(quad, texel);
        vec2 value = texelOf(tile, texel);
        heights[i] = value.x;
        rocks[i] = value.y;
        present = present && tile.present;
    }

    // Central differences at the cell's corners, interpolated, so that shading does not show the facets. Where the level
    // ends they are one-sided.
    vec2 gradient;
    for (int axis = 0; axis < 2; ++axis) {
        vec4 slopes;
        for (int i = 0; i < 4; ++i) {
            int outward = 2 * (i >> axis & 1) - 1;
            ivec2 beyond = cell + stride * (ivec2(i & 1, i >> 1) + outward * ivec2(1 - axis, axis));
            Tile tile = tileHolding(quad, beyond);
            float opposite = heights[i ^ (1 << axis)];
            slopes[i] = float(outward) * (tile.present ? (texelOf(tile, beyond).x - opposite) / 2.0 : heights[i] - opposite);
        }
        gradient[axis] = bilinear(slopes, within) / float(stride);
    }

    vec4 tiles = vec4(quad.southWest.present, quad.southEast.present, quad.northWest.present, quad.northEast.present);
    float nearEdge = index < LAST_LEVEL ? min(2.0 - 2.0 * bilinear(tiles, place.texels / float(TILE_SIDE)), 1.0) : 0.0;
    ground = Ground(gradient, SOLID_ROCKS ? 0.0 : bilinear(rocks, within), albedoAt(quad, texels), LEVEL_TAN_THETA[index],
                    float(index) + nearEdge, mix(level.texel, level.nextTexel, nearEdge));
    height = bilinear(heights, within) * level.texel;
    return present;
}

// Where a point's shadow rays start: on its own level's surface, and on the next one's.
struct Footing {
    int level;
    vec2 rises;       // metres from the point up to each
    float nextShare;
};

// From orbit, ever fewer of the last level's texels serve as this many further levels.
const int THINNED_LEVELS = GLOBE_IS_MAPPED ? 4 : 0;

// A thinned level ends up to a stride short of the last level's far edges. This moves a position from there onto it.
vec2 withinThinned(Level level, int stride, vec2 position) {
    vec2 texels = (eyeOnMap() + position) / level.texel - level.corner;
    vec2 last = vec2((level.tiles << TILE_BITS) - stride) - 0.5;
    return stride > 1 ? position + (clamp(texels, vec2(0.5), last) - texels) * level.texel : position;
}

// The ground at a point that is in level `first`, or beyond its edge in a later one. It is `depth` metres under the surface.
Ground groundAt(MapPoint point, float depth, int first, float footprint, out Footing footing) {
    const int LAST = LAST_LEVEL + THINNED_LEVELS;
    const float CLEAR_OF_CREASES = 0.01;  // texels
    Ground sum = Ground(vec2(0.0), 0.0, 0.0, 0.0, 0.0, 0.0);
    footing = Footing(first, vec2(0.0), 0.0);
    float owed = 1.0;
    int thinning = int(clamp(log2(footprint / LEVEL_LATTICE[LAST_LEVEL].z), 0.0, float(THINNED_LEVELS)));
    for (int number = first + thinning; owed > 0.0 && number <= LAST; ++number) {
        int index = min(number, LAST_LEVEL);
        int stride = THINNED_LEVELS > 0 ? 1 << (number - index) : 1;
        Level level = levelAt(index);
        Ground part;
        float height;
        bool present = groundIn(level, index, stride, withinThinned(level, stride, point.position), part, height);
        float passedOn = number < LAST ? clamp(2.0 * footprint / (level.nextTexel * float(stride)) - 1.0, 0.0, 1.0) : 0.0;
        if (present) {
            float rise = (stride > 1 ? depth : height - point.height) + CLEAR_OF_CREASES * level.texel * float(stride);
            footing = owed == 1.0 ? Footing(index, vec2(rise), 0.0)
                                  : Footing(footing.level, vec2(footing.rises.x, rise), stride > 1 ? 0.0 : owed);
            addShare(sum, part, owed * (1.0 - passedOn));
            owed *= passedOn;
        }
    }
    addShare(sum, Ground(vec2(0.0), 0.0, 1.0, SOIL_TAN_THETA, float(LAST_LEVEL), LEVEL_LATTICE[LAST_LEVEL].z), owed);
    return sum;
}
