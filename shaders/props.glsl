// SPDX-License-Identifier: MIT
// Hardware, as triangles in the tables. Sight and shadow follow one BVH, without a stack. Within a prop,
// positions are 16-bit units from its corner. docs/formats.md has the layout.

const int PROP_ENTRIES = 6;
const int NODE_ENTRIES = 4;
const int TRIANGLE_ENTRIES = 18;
const int LEAF_COUNT_SHIFT = 26;

// A triangle's corners, as columns, and its material.
mat3 triangleAt(int entry, out int material) {
    vec2 a = tablePair(entry), b = tablePair(entry + 1), c = tablePair(entry + 2), d = tablePair(entry + 3), e = tablePair(entry + 4);
    material = int(e.y);
    return mat3(a, b.x, b.y, c, d, e.x);
}

struct PropHit {
    int prop;  // negative for none
    int triangle;
    float distance;
    vec3 weights;  // of the corners
};

// Not of unit length. The first edge is a triangle's shortest: the cross product of a sliver's two long edges would be
// mostly rounding error, and put hits beneath the surface.
vec3 facetNormal(mat3 corners) {
    return cross(corners[1] - corners[0], corners[2] - corners[0]);
}

struct Crossing {
    float distance;
    vec3 weights;  // of the corners
};

// Where a ray meets a triangle's plane, by Cramer's rule.
Crossing crossingOf(vec3 origin, vec3 direction, mat3 corners) {
    vec3 normal = facetNormal(corners);
    vec3 offset = origin - corners[0];
    vec3 moment = cross(offset, direction);
    float perDeterminant = -1.0 / dot(direction, normal);
    float second = dot(corners[2] - corners[0], moment) * perDeterminant;
    float third = dot(corners[0] - corners[1], moment) * perDeterminant;
    return Crossing(dot(offset, normal) * perDeterminant, vec3(1.0 - second - third, second, third));
}

// The nearest hit within `range` metres, or with `anyWillDo` the first found.
PropHit traceProps(Ray ray, float range, bool anyWillDo) {
    PropHit hit = PropHit(-1, 0, range, vec3(0.0));
    int stepsLeft = 1 << 14;  // nodes and triangles, so that no table can hold a ray for ever
    for (int prop = 0; prop < PROP_COUNT && !(anyWillDo && hit.prop >= 0); ++prop) {
        int header = TABLE_PROPS + prop * PROP_ENTRIES;
        float unit = tableFloat(header + 3);
        vec3 origin = (ray.origin + (eye - tableVector(header))) / unit;
        vec3 direction = mix(ray.direction, vec3(1e-12), lessThan(abs(ray.direction), vec3(1e-12))) / unit;
        int end = tableWord(header + 5);
        for (int node = tableWord(header + 4); node < end && stepsLeft > 0; --stepsLeft) {
            // The slab test, against the node's box grown by a unit.
            vec2 x = (tablePair(node) + vec2(-1.0, 1.0) - origin.x) / direction.x;
            vec2 y = (tablePair(node + 1) + vec2(-1.0, 1.0) - origin.y) / direction.y;
            vec2 z = (tablePair(node + 2) + vec2(-1.0, 1.0) - origin.z) / direction.z;
            bool enters = max(max(min(x.x, x.y), min(y.x, y.y)), max(min(z.x, z.y), 0.0)) <=
                          min(min(max(x.x, x.y), max(y.x, y.y)), min(max(z.x, z.y), hit.distance));

            // A leaf links to its triangles, and a branch to the node after its last descendant.
            int link = tableWord(node + 3);
            int count = link >> LEAF_COUNT_SHIFT;
            link &= (1 << LEAF_COUNT_SHIFT) - 1;
            node = enters || count > 0 ? node + NODE_ENTRIES : link;
            for (int left = enters ? count : 0; left > 0; --left, --stepsLeft, link += TRIANGLE_ENTRIES) {
                int material;
                Crossing found = crossingOf(origin, direction, triangleAt(link, material));
                if (found.distance > 0.0 && found.distance < hit.distance && all(greaterThan(found.weights, vec3(-1e-4)))) {
                    hit = PropHit(prop, link, found.distance, found.weights);
                    if (anyWillDo) node = end;
                }
            }
        }
    }
    return hit;
}

// The part of a light's disk that no prop hides, from points on a sunflower's spiral.
float clearOfProps(Light light, vec3 point, float range, int samples) {
    if (PROP_COUNT == 0) return 1.0;
    vec3 across = normalize(cross(light.direction, abs(light.direction.z) < 0.9 ? vec3(0.0, 0.0, 1.0) : vec3(1.0, 0.0, 0.0)));
    float clear = 0.0;
    for (int i = 0; i < samples; ++i) {
        float turn = 2.39996 * float(i);
        vec3 aside = cos(turn) * across + sin(turn) * cross(light.direction, across);
        vec3 direction = normalize(light.direction + aside * light.radius * sqrt((float(i) + 0.5) / float(samples)));
        clear += traceProps(Ray(point, direction), range, true).prop < 0 ? 1.0 : 0.0;
    }
    return clear / float(samples);
}

const int WRAP_REPEAT = 0, WRAP_CLAMP = 1;

ivec2 wrapped(ivec2 texel, ivec2 size, int wrap) {
    if (wrap == WRAP_CLAMP) return clamp(texel, ivec2(0), size - 1);
    ivec2 folded = ivec2(mod(vec2(texel) + 0.5, vec2(wrap == WRAP_REPEAT ? size : 2 * size)));
    return min(folded, 2 * size - 1 - folded);
}

// Bilinear in the reduction whose texel is nearest `footprint`, a fraction of the image. White if there is no image.
vec3 mapAt(int entry, vec2 uv, float footprint, bool isSrgb) {
    int first = tableWord(entry);
    if (first == 0) return vec3(1.0);
    ivec2 size = ivec2(tablePair(entry + 1));
    const int MOST_HALVINGS = 16;
    for (int i = 0; i < MOST_HALVINGS && size.x * size.y > 1 && footprint * sqrt(float(size.x * size.y)) > 1.4; ++i) {
        first += size.x * size.y;
        size = (size + 1) >> 1;
    }
    vec2 index = uv * vec2(size) - 0.5;
    vec3 sum = vec3(0.0);
    for (int i = 0; i < 4; ++i) {
        ivec2 texel = ivec2(floor(index)) + ivec2(i & 1, i >> 1);
        vec2 nearness = 1.0 - abs(index - vec2(texel));
        texel = wrapped(texel, size, tableWord(entry + 2));
        vec3 value = vec3(tableBytes(first + texel.y * size.x + texel.x).rgb) / 255.0;
        sum += nearness.x * nearness.y * (isSrgb ? srgbToLinear(value) : value);
    }
    return sum;
}

// From two angles' worth of an octahedron, unfolded onto a square.
vec3 unfolded(vec2 codes) {
    vec2 p = codes / 32767.0 - 1.0;
    float z = 1.0 - abs(p.x) - abs(p.y);
    return normalize(vec3(p - sign(p) * max(-z, 0.0), z));
}

struct PropPoint {
    OpaqueSurface surface;
    vec3 normal;  // on the side that the ray came from
    vec3 lift;    // from the hit to where its shadow rays start
};

PropPoint propPointOf(PropHit hit, vec3 direction, float pixelM) {
    int header = TABLE_PROPS + hit.prop * PROP_ENTRIES;
    float unit = tableFloat(header + 3);
    int material;
    mat3 corners = triangleAt(hit.triangle, material);
    vec3 facet = normalize(facetNormal(corners));
    corners *= unit;
    facet = faceforward(facet, direction, facet);
    PropPoint point = PropPoint(OpaqueSurface(vec3(0.0), 0.0, 1.0, 1.0), vec3(0.0), facet * (2.0 * unit + 2e-6 * (length(eye) + hit.distance)));
    vec2 uv = vec2(0.0);
    for (int i = 0; i < 3; ++i) {
        vec3 normal = unfolded(tablePair(hit.triangle + 5 + i));
        normal = faceforward(normal, -facet, normal);
        point.normal += hit.weights[i] * normal;
        // Up to the curved surface that the normals describe, or its facets would shadow it (Hanika 2021).
        point.lift += hit.weights[i] * normal * max(dot(corners[i] - corners * hit.weights, normal), 0.0);
        point.surface.colour += hit.weights[i] * srgbToLinear(vec3(tableBytes(hit.triangle + 8 + i).rgb) / 255.0);
        uv += hit.weights[i] * vec2(tableFloat(hit.triangle + 11 + 2 * i), tableFloat(hit.triangle + 12 + 2 * i));
    }
    point.normal = normalize(point.normal);

    float footprint = pixelM * tableFloat(hit.triangle + 17) * inversesqrt(max(-dot(facet, direction), 0.05));
    int entry = TABLE_MATERIALS + 12 * material;
    vec3 factors = tableVector(entry + 3);
    vec3 finish = mapAt(entry + 9, uv, footprint, false);
    point.surface = OpaqueSurface(point.surface.colour * tableVector(entry) * mapAt(entry + 6, uv, footprint, true),
                                  factors.x * finish.b, max(factors.y * finish.g, 0.045), factors.z);
    return point;
}

// What one unshadowed light sends to the eye, in the soil's units, with the gain applied.
vec3 reflectedByProp(Light light, OpaqueSurface surface, vec3 normal, vec3 view) {
    return liveGain() * light.irradiance * PI * max(dot(normal, light.direction), 0.0) * brdf(surface, normal, view, light.direction);
}

// The part of the ground's radiance that comes to the eye: through the body, and mirrored where the ground is in the mirror.
vec3 groundShine(OpaqueSurface surface, vec3 normal, vec3 view, vec3 up) {
    float mu = dot(normal, view);
    float blur = 0.02 + 1.5 * surface.roughness * surface.roughness;
    float mirrored = smoothstep(-blur, blur, -dot(reflect(-view, normal), up));
    return bodyReflectance(surface, mu) * (1.0 - dot(normal, up)) / 2.0 + fresnel(surface, mix(mu, 1.0, surface.roughness)) * mirrored;
}
