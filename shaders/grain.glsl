// SPDX-License-Identifier: MIT
// The soil's grain, and the relief that a coarse level lacks, in shading alone.
//
// The detail image holds three swatches, each 16 times as coarse as the one before, and each at four resolutions. The
// first is the terrain's own grain, laid exactly as terrain/soil/grain.cpp lays it. The others are samples of the site's
// ground, laid in the same way, and are only for the eye.
//
// They give a factor on the light that smooth soil reflects. Its mean is 1, since Hapke's model has counted these slopes
// and shadows already, so brightness holds as they fade into the distance.

const int SWATCH_COUNT = 3;
const int SWATCH_OCTAVES = 4;
const float FINEST_GRAIN_M = 1.0 / 512.0;
const float TEXEL_OVER_PIXEL = 0.8;  // as an octave starts to fade

// A square that is cut from a swatch, and a point's place in it. Lengths are in the swatch's finest texels.
struct Cut {
    vec2 place;
    vec2 flip;   // 1 or -1 along each axis
    float weight;  // falls to 0 at the square's edge
};

// The two layers at a point.
struct Laid {
    int swatch;
    Cut cuts[2];
};

int swatchSide(int swatch) { return swatch == 0 ? 1024 : 512; }

uint scrambled(uint bits) {
    bits = (bits ^ bits >> 16u) * 0x7feb352du;
    bits = (bits ^ bits >> 15u) * 0x846ca68bu;
    return bits ^ bits >> 16u;
}

Cut cutAt(vec2 texels, int swatch, int layer) {
    float side = float(swatchSide(swatch) / 4);
    float north = texels.y / side - 0.5 * float(layer);
    uint course = scrambled(GRAIN_SEED + uint(2 * int(floor(north)) + layer));
    float east = texels.x / side - float(course & 15u) / 16.0;
    uvec2 bits = uvec2(scrambled(course + uint(int(floor(east))))) >> uvec2(0u, 16u);
    vec2 within = fract(vec2(east, north)) - 0.5;
    vec2 flip = 1.0 - vec2(bits & 256u) / 128.0;
    vec2 fade = min((0.5 - abs(within)) * 50.0, 1.0);
    return Cut((vec2((bits & 255u) * 48u >> 8u) / 16.0 + 0.5 + within * flip) * side, flip, fade.x * fade.y);
}

// Height in texels of that octave, gradient, and the part by which the albedo is raised.
vec4 swatchTexel(int swatch, int octave, ivec2 texel) {
    int side = swatchSide(swatch);
    ivec2 corner = swatch == 0 ? ivec2(0) : ivec2(768 * (swatch - 1), 1024);
    corner += octave == 0 ? ivec2(0) : ivec2(side, side - (2 * side >> octave));
    return (detailBytes(corner + clamp(texel, 0, (side >> octave) - 1)) - vec4(96.0, 128.0, 128.0, 96.0)) / vec4(16.0, 48.0, 48.0, 128.0);
}

// Of both layers, `offset` from the point. Each texel is a tilted facet, so one fetch serves.
float swatchHeight(Laid laid, vec2 offset, int octave) {
    float height = 0.0;
    for (int layer = 0; layer < 2; ++layer) {
        Cut cut = laid.cuts[layer];
        vec2 place = (cut.place + cut.flip * offset) / float(1 << octave);
        vec4 texel = swatchTexel(laid.swatch, min(octave, SWATCH_OCTAVES - 1), ivec2(place));
        height += cut.weight * (texel.x + dot(texel.yz, fract(place) - 0.5));
    }
    return octave < SWATCH_OCTAVES ? height * float(1 << octave) : 0.0;
}

// The same as `swatchTexel`, for both layers, with the height in the finest texels, and smooth in place and octave.
vec4 swatchSurface(Laid laid, vec2 offset, float octaves) {
    vec4 sum = vec4(0.0);
    for (int i = 0; i < 4; ++i) {
        Cut cut = (i & 1) == 0 ? laid.cuts[0] : laid.cuts[1];
        int octave = int(octaves) + (i >> 1);
        float share = octave < SWATCH_OCTAVES ? 1.0 - abs(octaves - float(octave)) : 0.0;
        octave = min(octave, SWATCH_OCTAVES - 1);
        vec2 place = (cut.place + cut.flip * offset) / float(1 << octave) - 0.5;
        ivec2 first = ivec2(floor(place));
        vec2 within = fract(place);
        vec4 south = mix(swatchTexel(laid.swatch, octave, first), swatchTexel(laid.swatch, octave, first + ivec2(1, 0)), within.x);
        vec4 north = mix(swatchTexel(laid.swatch, octave, first + ivec2(0, 1)), swatchTexel(laid.swatch, octave, first + 1), within.x);
        sum += mix(south, north, within.y) * vec4(float(1 << octave), cut.flip, 1.0) * (share * cut.weight);
    }
    return sum;
}

// The RMS slope, along one axis, of both layers.
float swatchSlope(int swatch, float octaves) {
    vec4 slopes = detailBytes(ivec2(swatch, DETAIL_SLOPES_ROW)) / 255.0;
    return dot(slopes, max(1.0 - abs(octaves - vec4(0.0, 1.0, 2.0, 3.0)), 0.0));
}

// A direction over sloping ground.
struct Bearing {
    vec2 heading;  // of unit length, on the map
    float rise;    // over the ground, for each unit along the heading
};

Bearing bearingOver(vec3 direction, vec3 normal) {
    float level = max(length(direction.xy), 1e-3);
    return Bearing(direction.xy / level, max(dot(direction, normal) / (max(normal.z, 0.1) * level), 0.02));
}

// Clods stand up: going down the line of sight a pixel at a time, this is the offset of the first ground that it meets.
vec2 parallax(Laid laid, Bearing eye, float pixel, float octaves, float strength) {
    const int STEPS = 3;
    float climb = pixel * min(sqrt(1.0 + eye.rise * eye.rise), 1.5);
    float met = 0.0;
    float lastGap = -1.0;
    for (int i = 0; i <= STEPS; ++i) {
        float gap = float(i) * climb - strength * swatchHeight(laid, eye.heading * (float(i) * climb / eye.rise), int(octaves + 0.2 * float(i + 1)));
        if (gap < 0.0) met = float(i);
        if (gap >= 0.0 && lastGap < 0.0 && i > 0) met += lastGap / (lastGap - gap);
        lastGap = gap;
    }
    return eye.heading * (met * climb / eye.rise);
}

// The steepest rise to the ground toward a light. The steps pass to a coarser octave one by one, so that nothing pops.
float grainHorizon(Laid laid, vec2 offset, float height, vec2 heading, float octaves) {
    const int STEPS = 5;
    float steepest = -1.0;
    float reach = 1.3 * exp2(octaves);
    for (int i = 0; i < STEPS; ++i) {
        steepest = max(steepest, (swatchHeight(laid, offset + heading * reach, int(octaves + 0.19 * float(i + 1))) - height) / reach);
        reach *= 1.65;
    }
    return steepest;
}

// One swatch's factor, for a pixel that is `pixel` of its finest texels wide.
float swatchFactor(int swatch, vec2 texels, float pixel, float strength, Bearing light, Bearing eye) {
    Laid laid = Laid(swatch, Cut[](cutAt(texels, swatch, 0), cutAt(texels, swatch, 1)));
    float octaves = clamp(log2(TEXEL_OVER_PIXEL * pixel), 0.0, float(SWATCH_OCTAVES));
    vec2 offset = parallax(laid, eye, max(pixel, 1.0), octaves, strength);
    vec4 surface = swatchSurface(laid, offset, octaves);

    // An eye on the light's side, and no higher, cannot see into the shadows. To it the light seems higher than it is.
    float tanHalfAzimuth = length(light.heading - eye.heading) / max(length(light.heading + eye.heading), 1e-3);
    float hidden = exp(-2.0 * tanHalfAzimuth) * min(light.rise / eye.rise, 1.0);
    float contrast = strength * sqrt(1.0 - hidden) / light.rise;

    // Facets that lean toward the light are brighter, and some lie in shadow.
    float facing = max(1.0 - contrast * dot(surface.yz, light.heading), 0.0);
    float lit = sqrt(facing) * smoothstep(-0.45, 0.45, 1.0 - contrast * grainHorizon(laid, offset, surface.x, light.heading, octaves));

    // The mean of that is fitted. It falls as the ground grows rugged, and the sides that face the eye count for more.
    float slope = swatchSlope(swatch, octaves);
    float mean = pow(1.0 + contrast * contrast * slope * slope, -0.29);
    mean *= 1.0 + min(strength * slope / eye.rise, 0.5) * (0.02 + 0.15 * dot(light.heading, eye.heading));

    // A clod's shadow has some bounced light, and seldom fills the whole of a pixel. This is fitted to photographs.
    const float LIGHT_IN_SHADOW = 0.09;
    return mix(lit / mean, 1.0, LIGHT_IN_SHADOW) * (1.0 + surface.w * min(strength, 1.0));
}

// What multiplies a light's reflection from soil at a map position. `texelM` is that of the level there.
float grainFactor(vec2 map, vec3 normal, vec3 toLight, vec3 toEye, float pixelM, float texelM, float albedo) {
    if (!HAS_GRAIN) return 1.0;
    Bearing light = bearingOver(toLight, normal);
    Bearing eye = bearingOver(toEye, normal);
    // Far from the site, single precision holds no finer place.
    pixelM = max(pixelM, max(abs(map.x), abs(map.y)) * 2.5e-7);
    float missing = smoothstep(1.0, 2.5, log2(texelM / pixelM));

    float factor = 1.0;
    int swatch = clamp(int(log2(TEXEL_OVER_PIXEL * pixelM / FINEST_GRAIN_M)) / SWATCH_OCTAVES, 0, SWATCH_COUNT - 1);
    for (bool going = true; going && swatch < SWATCH_COUNT; ++swatch) {
        float finestM = FINEST_GRAIN_M * float(1 << SWATCH_OCTAVES * swatch);
        float lacking = clamp(log2(texelM / finestM) / float(SWATCH_OCTAVES), 0.0, 1.0);
        float strength = swatch == 0 ? clamp(1.0 + 3.0 * (albedo - 1.0), 0.6, 1.3) : missing * sqrt(lacking);
        factor *= swatchFactor(swatch, map / finestM, pixelM / finestM, strength, light, eye);
        going = missing > 0.0 && texelM > finestM * float(1 << SWATCH_OCTAVES);
    }
    return factor;
}
