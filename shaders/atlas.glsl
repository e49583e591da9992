// SPDX-License-Identifier: MIT
// Reading the levels. Every texel is fetched and decoded before it is interpolated, so filtering never mixes bytes.
// Within a level, lengths are in its texels, and heights are above the eye.

uniform sampler2D texture_diffuse;

const int TILE_BITS = 6;
const int TILE_SIDE = 1 << TILE_BITS;
const int TILE_MASK = TILE_SIDE - 1;
const int LAST_LEVEL = LEVEL_COUNT - 1;

struct Level {
    vec2 corner;  // map position of its first texel's centre, in texels
    float texel;  // metres
    float nextTexel;
    ivec2 tiles;
    int firstEntry;
};

// A software renderer makes these selections several times as fast as it indexes an array.
Level levelAt(int index) {
    vec3 lattice = LEVEL_LATTICE[LAST_LEVEL];
    ivec3 tiles = LEVEL_TILES[LAST_LEVEL];
    float nextTexel = 2.0 * lattice.z;
    for (int i = 0; i < LAST_LEVEL; ++i) {
        lattice = index == i ? LEVEL_LATTICE[i] : lattice;
        tiles = index == i ? LEVEL_TILES[i] : tiles;
        nextTexel = index == i ? LEVEL_LATTICE[i + 1].z : nextTexel;
    }
    return Level(lattice.xy, lattice.z, LEVELS_DOUBLE ? 2.0 * lattice.z : nextTexel, tiles.xy, tiles.z);
}

// The coarsest level whose texel is no wider than `footprint` metres, or else the finest.
int levelFor(float footprint) {
    int index = 0;
    for (int next = 1; next < LEVEL_COUNT; ++next) index += LEVEL_LATTICE[next].z <= footprint ? 1 : 0;
    return index;
}

// A place in a level, whose texel centres are the whole numbers.
struct Place {
    ivec2 tile;
    vec2 texels;  // from the tile's first, up to TILE_SIDE
};

// `position` is a MapPoint's.
Place placeOf(Level level, vec2 position) {
    vec2 eyeInTiles = (eyeOnMap() / level.texel - level.corner) / float(TILE_SIDE);
    vec2 inTiles = fract(eyeInTiles) + position / level.texel / float(TILE_SIDE);
    return Place(ivec2(clamp(floor(eyeInTiles) + floor(inTiles), -1e7, 1e7)), fract(inTiles) * float(TILE_SIDE));
}

struct Tile {
    bool present;
    ivec2 slot;
    float base;  // the height of code 0
    float step;
};

Tile tileOf(Level level, ivec2 index) {
    bool inside = all(lessThan(uvec2(index), uvec2(level.tiles)));
    int entry = level.firstEntry + (inside ? index.y * level.tiles.x + index.x : 0);
    ivec2 fields = tableFields(entry);
    ivec2 slot = ivec2(fields.x >> 8, fields.x & 255);
    if (TABLE_SPILL >= 0 && entry >= FIRST_SPILLED_TILE) slot.y += ATLAS_HEIGHT >> TILE_BITS;
    float base = float(((fields.y >> 2) - MAX_TILE_BASE) * (STEPS_PER_BASE / STEPS_PER_TEXEL));
    return Tile(inside && fields.y != 0, slot, base - eyeHeight / level.texel, float(1 << (fields.y & 3)) / float(STEPS_PER_TEXEL));
}

int slotNumber(Tile tile) {
    return tile.slot.y * ATLAS_SLOTS_ACROSS + tile.slot.x;
}

// Height, and 1 on a rock. The rows of an atlas that is too tall for one image continue in the tables.
vec2 texelOf(Tile tile, ivec2 texel) {
    ivec2 pixel = (tile.slot << TILE_BITS) + (texel & TILE_MASK);
    vec4 bytes = texelFetch(texture_diffuse, ivec2(pixel.x, ATLAS_HEIGHT - 1 - pixel.y), 0);
    if (TABLE_SPILL >= 0 && pixel.y >= ATLAS_HEIGHT) {
        bytes = tablePixel(TABLE_SPILL + (pixel.y - ATLAS_HEIGHT) * (ATLAS_SLOTS_ACROSS << TILE_BITS) + pixel.x);
    }
    return vec2(tile.base + fieldsOf(bytes).x * tile.step, bytes.b);
}

// A tile and its neighbours to the east and north. Fetching these once serves many texels.
struct Quad {
    Tile southWest, southEast, northWest, northEast;
};

Quad quadOf(Level level, ivec2 index, Tile first) {
    return Quad(first, tileOf(level, index + ivec2(1, 0)), tileOf(level, index + ivec2(0, 1)), tileOf(level, index + 1));
}

// `texel` counts from the first of the south-west tile.
Tile tileHolding(Quad quad, ivec2 texel) {
    Tile south = texel.x > TILE_MASK ? quad.southEast : quad.southWest;
    Tile north = texel.x > TILE_MASK ? quad.northEast : quad.northWest;
    return texel.y > TILE_MASK ? north : south;
}

// The heights at a cell's south-west, south-east, north-west and north-east corners. False if the level ends there.
bool cornersOf(Quad quad, ivec2 cell, out vec4 heights) {
    Tile east = cell.x == TILE_MASK ? quad.southEast : quad.southWest;
    Tile north = cell.y == TILE_MASK ? quad.northWest : quad.southWest;
    Tile across = tileHolding(quad, cell + 1);
    heights = vec4(texelOf(quad.southWest, cell).x, texelOf(east, cell + ivec2(1, 0)).x,
                   texelOf(north, cell + ivec2(0, 1)).x, texelOf(across, cell + 1).x);
    return quad.southWest.present && east.present && north.present && across.present;
}

float bilinear(vec4 corners, vec2 within) {
    vec2 rows = mix(corners.xz, corners.yw, within.x);
    return mix(rows.x, rows.y, within.y);
}

// A tile's pyramid has a node for each square of 2^scale cells, from a leaf's 4 to the whole tile.
const int LEAF_SCALE = 2;
const int TILE_SCALE = TILE_BITS;

// `square` counts squares of that scale from the tile's first.
vec2 nodeFields(Tile tile, ivec2 square, int scale) {
    const int NODES_PER_TILE = 341;
    int acrossBits = TILE_BITS - scale;
    int smallerNodes = 0x154 & (-4 << (2 * acrossBits));
    return fieldsOf(tablePixel(TABLE_PYRAMID + slotNumber(tile) * NODES_PER_TILE + smallerNodes + (square.y << acrossBits) + square.x));
}

// Nothing in a node is higher, in this level or a finer.
float topOf(Tile tile, vec2 node) {
    return node.x > 65533.5 ? 1e9 : tile.base + node.x * tile.step;
}

bool isAllFiner(vec2 node) {
    return node.y > 65534.5;
}

struct Leaf {
    int finer;  // a bit for each of its cells that a finer level covers
    int rocks;  // names the list of solid rocks over it; 0 for none
};

Leaf leafOf(Tile tile, vec2 node) {
    ivec2 fields = ivec2(node + 0.5);
    if (!SOLID_ROCKS || (fields.x & 1) == 0) return Leaf(fields.y, 0);
    return Leaf((fields.y >> 15) * 0xffff, slotNumber(tile) << 15 | (fields.y & 0x7fff));
}

// The entry at which a leaf's list of rocks starts.
int firstOfList(int rocks) {
    return tableWord(TABLE_ROCKS + int(uint(rocks) >> 15u)) + (rocks & 0x7fff) - 1;
}
