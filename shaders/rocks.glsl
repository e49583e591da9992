// SPDX-License-Identifier: MIT
// One ray against one solid rock, as in terrain/rocks/shapes-inl.h and tracer/rocks-inl.h. A rock is a radius for each
// direction, in axes where it fits the unit ball. gpu/rock_tables.cpp packs its entries.

const int SHAPE_CELLS = 120;
const int SHAPE_COUNT = 32;
const float PENUMBRA_REACH = 1.15;

struct Rock {
    vec3 centre;  // from the eye, like every point here
    float diameter;
    mat3 toShape;
    float unit;    // metres of height in one unit of the shape
    float foot;    // the shape's z at the top of the soil
    float albedo;  // relative to an average rock's
    int shape;
    int variant;   // of its texture
};

vec2 fixedPair(int entry) { return (tablePair(entry) - 32768.0) / 512.0; }

// A rock sinks into the soil as the footprint outgrows the last level that shows it.
Rock rockOf(int entry, vec3 from, float spread, float leastFootprint) {
    vec3 centre = tableVector(entry) - eye;
    float diameter = tableFloat(entry + 3);
    vec2 a = fixedPair(entry + 4), b = fixedPair(entry + 5), c = fixedPair(entry + 6), d = fixedPair(entry + 7);
    vec2 e = fixedPair(entry + 8), f = fixedPair(entry + 9);
    mat3 toShape = mat3(a, b.x, b.y, c, d, e.x) / diameter;
    ivec4 bytes = tableBytes(entry + 10);
    float footprint = max(leastFootprint, spread * distance(from, centre));
    centre.z -= clamp(footprint / exp2(floor(log2(diameter / 1.5))) - 1.0, 0.0, 1.0) * f.y * diameter;
    return Rock(centre, diameter, toShape, 1.0 / abs(toShape[2].z), e.y, f.x, bytes.b % SHAPE_COUNT, bytes.a);
}

// How far a point in the shape's axes is outside its surface, along the line from the centre.
float gapAt(int shape, vec3 point) {
    vec3 folded = point / (abs(point.x) + abs(point.y) + abs(point.z) + 1e-12);
    vec2 onMap = folded.xy + mix(vec2(1.0), vec2(-1.0), lessThan(folded.xy, vec2(0.0))) * max(-folded.z, 0.0);
    onMap = clamp((onMap + 1.0) * float(SHAPE_CELLS / 2), 0.0, float(SHAPE_CELLS) - 1e-3);
    ivec2 pixel = ivec2(shape % 12 * 128, DETAIL_SHAPES_ROW + shape / 12 * (SHAPE_CELLS + 1)) + ivec2(onMap);
    vec4 bytes = mix(detailBytes(pixel), detailBytes(pixel + ivec2(0, 1)), fract(onMap.y));
    vec2 codes = bytes.rb * 256.0 + bytes.ga;
    return length(point) - mix(codes.x, codes.y, fract(onMap.x)) / 32767.0;
}

struct RockPass {
    float distance;  // to the surface, or 1e30
    float lift;      // the slope by which a ray at the foot of the light must rise to clear the rock
};

// Sphere tracing, for sight and shadow alike. A line of sight has a `mostLift` of 0. A shadow ray aims at the middle of
// a light that is `mostLift` high.
RockPass passRock(int entry, Ray ray, float range, float mostLift, float spread, float leastFootprint) {
    const int MOST_STEPS = 200;
    Rock rock = rockOf(entry, ray.origin, spread, leastFootprint);

    // Find the ray's stretch within the ball. `s` counts from its nearest point, so that far rocks keep their precision.
    float nearest = dot(rock.centre - ray.origin, ray.direction);
    vec3 origin = rock.toShape * (ray.origin - rock.centre + ray.direction * nearest);
    vec3 perMetre = rock.toShape * ray.direction;
    float metresPerUnit = inversesqrt(dot(perMetre, perMetre));
    float middle = -dot(origin, perMetre) * metresPerUnit * metresPerUnit;
    vec3 closest = origin + perMetre * middle;
    float reach = mostLift > 0.0 ? PENUMBRA_REACH : 1.0;
    float halfChord = sqrt(max(reach * reach - dot(closest, closest), 0.0)) * metresPerUnit;
    float s = max(middle - halfChord, -nearest);
    float exit = min(middle + halfChord, range - nearest);
    float leastStep = clamp(max(leastFootprint, spread * nearest) / metresPerUnit, 0.012, 0.1);

    RockPass pass = RockPass(1e30, 0.0);
    vec2 outside = vec2(s, 1.0);  // the last s that was, and its gap
    bool going = s < exit;
    for (int i = 0; going && i < MOST_STEPS; ++i) {
        float gap = gapAt(rock.shape, origin + perMetre * s);
        pass.lift = max(pass.lift, 0.5 * mostLift - gap * rock.unit / (nearest + s + 1e-9));
        if (gap <= 0.0) pass.distance = nearest + mix(outside.x, s, outside.y / (outside.y - gap));
        going = pass.lift <= mostLift && s < exit && (gap > 0.0 || mostLift > 0.0);
        outside = vec2(s, max(gap, 1e-6));
        s = min(s + max(0.7 * gap, leastStep) * metresPerUnit, exit);
    }
    return pass;
}

// Random values on the whole numbers, smoothly interpolated: the gradient, and then the value from -1 to 1.
vec4 latticeNoise(vec3 point) {
    const ivec3 STRIDES = ivec3(0x1b873593, 0x68e31da5, 0x2545f491);
    ivec3 first = ivec3(floor(point)) * STRIDES;
    ivec4 westKeys = first.x + first.y + first.z + ivec4(0, STRIDES.y, STRIDES.z, STRIDES.y + STRIDES.z);
    ivec4 eastKeys = westKeys + STRIDES.x;
    vec4 west = vec4((westKeys ^ westKeys >> 15) * 0x2c1b3c6d) / 2147483648.0;
    vec4 east = vec4((eastKeys ^ eastKeys >> 15) * 0x2c1b3c6d) / 2147483648.0;
    vec3 within = fract(point);
    vec3 ease = within * within * (3.0 - 2.0 * within);
    vec4 edges = mix(west, east, ease.x);
    vec4 weights = vec2(1.0 - ease.y, ease.y).xyxy * vec2(1.0 - ease.z, ease.z).xxyy;
    vec3 rises = vec3(dot(east - west, weights), mix(edges.y - edges.x, edges.w - edges.z, ease.z),
                      mix(edges.z - edges.x, edges.w - edges.y, ease.y));
    return vec4(rises * 6.0 * within * (1.0 - within), dot(edges, weights));
}

// Bumps, pits and speckle, in every octave that a footprint resolves.
struct RockTexture {
    vec3 slope;
    float shade;
    float blotch;  // the broader octaves
};

// `place` and `footprint` are in diameters.
RockTexture rockTexture(vec3 place, float footprint) {
    const int MOST_OCTAVES = 10;
    const mat3 OCTAVE_TURN = mat3(0.0, 0.8, 0.6, -0.8, 0.36, -0.48, -0.6, -0.48, 0.64);
    RockTexture sum = RockTexture(vec3(0.0), 0.0, 0.0);
    float cell = 0.3;
    mat3 turn = OCTAVE_TURN;
    for (int octave = 0; octave < MOST_OCTAVES && footprint < cell; ++octave) {
        vec4 noise = latticeNoise(turn * place / cell);
        float resolved = min(cell / footprint - 1.0, 1.0);
        float pit = octave < 2 ? 0.0 : clamp(6.0 * (noise.w - 0.5), 0.0, 1.0);
        float steepness = octave < 1 ? 0.0 : 0.14 - 0.55 * pit;
        sum.slope += noise.xyz * turn * (steepness * resolved);
        sum.shade += (0.105 * noise.w - 0.25 * pit) * resolved;
        if (octave < 4) sum.blotch += noise.w * resolved;
        cell /= 2.0;
        turn = OCTAVE_TURN * turn;
    }
    return sum;
}

struct RockPoint {
    vec3 normal;
    vec3 start;    // of shadow rays
    float albedo;  // relative to an average rock's, or on dust to the soil's
    float bare;    // from 0 under dust to 1
};

// Where there is no rock, a footprint of 1e30 makes this quick.
RockPoint rockAt(int entry, vec3 point, float footprint) {
    Rock rock = rockOf(entry, point, 0.0, footprint);
    vec3 offset = point - rock.centre;
    vec3 at = rock.toShape * offset;

    // The gradient of the gap, from a tetrahedron as wide as the footprint, or as the shape's own cells.
    float width = clamp(0.3 * footprint / rock.unit, 0.008, 0.15);
    vec3 gradient = vec3(0.0);
    for (int i = 0; i < 4; ++i) {
        vec3 corner = vec3(equal(ivec3(i), ivec3(1, 2, 3))) * 2.0 - (i == 0 ? -1.0 : 1.0);
        gradient += corner * gapAt(rock.shape, at + corner * width);
    }
    vec3 normal = normalize(gradient * rock.toShape);
    RockTexture detail = rockTexture(offset / rock.diameter + vec3(vec2(0.37 * float(rock.variant)), 0.0), footprint / rock.diameter);

    // Dust reaches a ragged line above the foot, and lies on the tops of worn rocks.
    float aboveFoot = (at.z - rock.foot) * rock.unit / rock.diameter;
    float onTop = clamp(2.0 * (normal.z - 1.0) + float(rock.shape) / float(SHAPE_COUNT) + 0.2 * detail.blotch, 0.0, 0.6);
    float bare = clamp(6.0 * aboveFoot - 0.3 * detail.blotch, 0.0, 1.0) * (1.0 - onTop);

    float clearance = 0.2 * width - gapAt(rock.shape, at);
    vec3 start = point + offset * (clearance / length(at));
    normal = normalize(normal - detail.slope + normal * dot(normal, detail.slope));

    // One ray stands for a whole pixel. So a rock that is a few pixels wide takes the mean normal of all that shows of
    // it, and is lit from above its own shadow; or it would be a speck of black or of white.
    float blur = liveGrain() ? 1.0 - smoothstep(4.0, 16.0, rock.diameter / footprint) : 0.0;
    normal = normalize(mix(normal, vec3(0.0, 0.0, 0.7) - 0.7 * normalize(point), 0.8 * blur));
    start.z += blur * max(1.0 - at.z, 0.0) * rock.unit;
    return RockPoint(normal, start, mix(1.0, rock.albedo, bare) * max(1.0 + detail.shade * (0.6 + 0.4 * bare), 0.3), bare);
}
