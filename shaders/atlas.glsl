// SPDX-License-Identifier: MIT
// Reading the levels. Every texel is fetched and decoded before it is interpolated, so filtering never mixes bytes.
// Within a level, positions and heights are in its texels, and the first texel's centre is at (0, 0).

uniform sampler2D texture_diffuse;  // the atlas
uniform sampler2D texture_normal;   // the tables

const int TILE_BITS = 6;
const int TILE_MASK = (1 << TILE_BITS) - 1;

struct Level {
    vec2 corner;  // map position of its first texel's centre, in texels
    float texel;  // metres
    ivec2 tiles;
    int firstEntry;
};

struct Tile {
    bool present;
    ivec2 slot;
    float base;  // the height of code 0
    float step;
};

Level levelAt(int index) {
    vec3 lattice = LEVEL_LATTICE[index];
    ivec3 tiles = LEVEL_TILES[index];
    return Level(lattice.xy, lattice.z, tiles.xy, tiles.z);
}

// OpenSpace flips an image as it loads it, hence the row arithmetic here and in `texelOf`.
ivec4 tableBytes(int entry) {
    ivec2 pixel = ivec2(entry & (TABLE_WIDTH - 1), TABLE_HEIGHT - 1 - (entry >> findMSB(TABLE_WIDTH)));
    return ivec4(texelFetch(texture_normal, pixel, 0) * 255.0 + 0.5);
}

Tile tileOf(Level level, ivec2 texel) {
    ivec2 index = texel >> TILE_BITS;
    bool inside = all(lessThan(uvec2(index), uvec2(level.tiles)));
    ivec4 bytes = tableBytes(level.firstEntry + (inside ? index.y * level.tiles.x + index.x : 0));
    int range = bytes.b * 256 + bytes.a;
    return Tile(inside && range != 0, bytes.rg, float(((range >> 2) - MAX_TILE_BASE) * (STEPS_PER_BASE / STEPS_PER_TEXEL)),
                float(1 << (range & 3)) / float(STEPS_PER_TEXEL));
}

// Height, and 1 on a rock.
vec2 texelOf(Tile tile, ivec2 texel) {
    ivec2 pixel = (tile.slot << TILE_BITS) + (texel & TILE_MASK);
    vec3 bytes = texelFetch(texture_diffuse, ivec2(pixel.x, ATLAS_HEIGHT - 1 - pixel.y), 0).rgb;
    vec2 code = floor(bytes.rg * 255.0 + 0.5);
    return vec2(tile.base + (code.x * 256.0 + code.y) * tile.step, bytes.b);
}

// A square of 2^scale cells, from 4 to a whole tile.
struct Node {
    float top;   // nothing in it is higher, in this level or a finer
    int finer;   // a bit for each of 4 x 4 cells that a finer level covers; at larger scales, all or none
};

Node nodeOf(Tile tile, ivec2 cell, int scale) {
    const int NODES_PER_TILE = 341;
    int acrossBits = TILE_BITS - scale;
    int smallerNodes = NODES_PER_TILE - (0x155 & ((4 << (2 * acrossBits)) - 1));
    ivec2 index = (cell & TILE_MASK) >> scale;
    int first = TABLE_PYRAMID + (tile.slot.y * ATLAS_SLOTS_ACROSS + tile.slot.x) * NODES_PER_TILE;
    ivec4 bytes = tableBytes(first + smallerNodes + (index.y << acrossBits) + index.x);
    int code = bytes.r * 256 + bytes.g;
    return Node(code == 65535 ? 1e9 : tile.base + float(code) * tile.step, bytes.b * 256 + bytes.a);
}

// The heights at a cell's south-west, south-east, north-west and north-east corners. False if the level ends there.
bool cornersOf(Level level, Tile tile, ivec2 cell, out vec4 heights) {
    Tile east = tileOf(level, cell + ivec2(1, 0));
    Tile north = tileOf(level, cell + ivec2(0, 1));
    Tile across = tileOf(level, cell + 1);
    heights = vec4(texelOf(tile, cell).x, texelOf(east, cell + ivec2(1, 0)).x, texelOf(north, cell + ivec2(0, 1)).x,
                   texelOf(across, cell + 1).x);
    return east.present && north.present && across.present;
}

// Of the soil, relative to its Hapke set's. An entry holds the corners of a square of 4 x 4 cells.
float albedoAt(Level level, ivec2 cell, vec2 within) {
    if (TABLE_ALBEDO < 0) return 1.0;
    ivec2 slot = tileOf(level, cell).slot;
    ivec2 square = (cell & TILE_MASK) >> 2;
    vec4 codes = vec4(tableBytes(TABLE_ALBEDO + ((slot.y * ATLAS_SLOTS_ACROSS + slot.x) * 16 + square.y) * 16 + square.x));
    vec2 fraction = (vec2(cell & 3) + within) / 4.0;
    vec2 rows = mix(codes.xz, codes.yw, fraction.x);
    return mix(rows.x, rows.y, fraction.y) / ALBEDO_CODE_OF_ONE;
}

struct Ground {
    vec2 gradient;
    float rock;
};

// The slope at a texel along one axis, from the texel after it within the cell and the one before it outside. Where the
// level ends there is no one before.
float slopeAt(Level level, ivec2 before, float here, float after) {
    Tile tile = tileOf(level, before);
    return tile.present ? (after - texelOf(tile, before).x) / 2.0 : after - here;
}

// Central differences at the cell's four corners, interpolated, so that shading does not show the facets.
Ground groundAt(Level level, ivec2 cell, vec2 within) {
    vec2 corners[4];
    for (int i = 0; i < 4; ++i) corners[i] = texelOf(tileOf(level, cell + ivec2(i & 1, i >> 1)), cell + ivec2(i & 1, i >> 1));
    Ground ground = Ground(vec2(0.0), 0.0);
    for (int i = 0; i < 4; ++i) {
        ivec2 corner = ivec2(i & 1, i >> 1);
        ivec2 outward = 2 * corner - 1;
        vec2 inwardSlopes = vec2(slopeAt(level, cell + corner + ivec2(outward.x, 0), corners[i].x, corners[i ^ 1].x),
                                 slopeAt(level, cell + corner + ivec2(0, outward.y), corners[i].x, corners[i ^ 2].x));
        vec2 nearness = 1.0 - abs(within - vec2(corner));
        ground.gradient -= nearness.x * nearness.y * inwardSlopes * vec2(outward);
        ground.rock += nearness.x * nearness.y * corners[i].y;
    }
    return ground;
}
