// SPDX-License-Identifier: MIT
// Hills and craters that are too small for the globe's images, as shading alone. They are for the eye: they have about
// the terrain's statistics, and are not the terrain's own.

// Three variates in [0, 1) for a cell (PCG3D: Jarzynski and Olano 2020).
vec3 variatesOf(ivec3 cell) {
    uvec3 v = uvec3(cell + 0x10000) * 1664525u + 1013904223u;
    for (int pass = 0; pass < 2; ++pass) {
        v.x += v.y * v.z;
        v.y += v.z * v.x;
        v.z += v.x * v.y;
        v ^= v >> 16u;
    }
    return vec3(v >> 8u) / 16777216.0;
}

// A random slope at each corner of a cell, smoothly joined.
vec3 hillGradient(vec3 position) {
    vec3 eased = smoothstep(0.0, 1.0, fract(position));
    vec3 gradient = vec3(0.0);
    for (int i = 0; i < 8; ++i) {
        ivec3 corner = ivec3(i, i >> 1, i >> 2) & 1;
        vec3 weights = 1.0 - abs(vec3(corner) - eased);
        gradient += weights.x * weights.y * weights.z * (2.0 * variatesOf(ivec3(floor(position)) + corner) - 1.0);
    }
    return gradient;
}

// A share of the cells hold a ball, which is a crater where the ground cuts it.
vec3 craterGradient(vec3 position, float share) {
    vec3 traits = variatesOf(ivec3(floor(position)) + 7919);
    float reach = mix(0.25, 0.5, traits.x);
    vec3 offset = (fract(position) - mix(vec3(reach), vec3(1.0 - reach), variatesOf(ivec3(floor(position))))) / reach;
    float outward = length(offset);
    float wall = 1.0 - smoothstep(0.55, 0.75, outward);
    float flank = smoothstep(0.6, 0.75, outward) * (1.0 - smoothstep(0.75, 1.0, outward));
    return traits.y < share ? offset * (wall - 0.2 * flank) * mix(0.25, 0.9, traits.z * traits.z) : vec3(0.0);
}

// How much of a feature this wide is missing from the images, where `near` of the ground comes from the finer.
float missing(float widthM, float near) {
    vec2 lacking = 1.0 - smoothstep(2.0, 5.5, widthM / vec2(globeTexelM(), SURROUNDINGS_TEXEL_M));
    return sqrt(mix(lacking.x, lacking.y, near));
}

// `highland` is 0 on a mare and 1 in the highlands.
vec3 filledGradient(vec3 up, float near, float highland, float pixelM) {
    const int MOST_OCTAVES = 6;
    const float WIDEST_CELL_M = 16384.0;
    const mat3 TURN = mat3(0.36, 0.48, -0.8, -0.8, 0.6, 0.0, 0.48, 0.64, 0.6);  // so that no two lattices line up
    vec3 gradient = vec3(0.0);
    mat3 axes = TURN;
    float cellM = WIDEST_CELL_M;
    for (int octave = 0; octave < MOST_OCTAVES && cellM > 1.5 * pixelM; ++octave) {
        vec3 position = axes * up * (MOON_RADIUS_M / cellM);
        vec3 hills = hillGradient(2.0 * position) * mix(0.028, 0.09, highland) * missing(cellM, near);
        vec3 craters = craterGradient(position, mix(0.06, 0.8, highland)) * missing(0.5 * cellM, near);
        gradient += (hills + craters) * smoothstep(1.5, 3.0, cellM / pixelM) * axes;
        axes = TURN * axes;
        cellM /= 2.0;
    }
    return gradient - up * dot(up, gradient);
}
