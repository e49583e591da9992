// SPDX-License-Identifier: MIT
// Hapke's reflectance of a particulate surface (Hapke 2012). Angles are kept as sines and cosines taken from
// differences of vectors: in single precision, acos is 0.04 degrees wrong where the opposition peak is sharpest.

const float PI = 3.14159265358979;

struct Hapke {
    bool legendre;   // the phase function; otherwise double Henyey-Greenstein
    float w;         // single-scattering albedo
    float b, c;      // shape of the phase function
    float bs0, hs;   // shadow hiding: amplitude and width
    float bc0, hc;   // coherent backscatter: amplitude and width
    float tanTheta;  // mean slope of the unresolved roughness
    float k;         // porosity factor
};

float tanHalfAngle(vec3 a, vec3 b) {
    return length(a - b) / max(length(a + b), 1e-12);
}

// Radians between unit vectors. Drivers' own atan may be good to only four digits.
float angleBetween(vec3 a, vec3 b) {
    float x = length(a - b) / (length(a + b) + 2.0);  // tangent of a quarter of the angle
    x /= 1.0 + sqrt(1.0 + x * x);
    x /= 1.0 + sqrt(1.0 + x * x);
    float s = x * x;
    return 16.0 * x * (1.0 - s * (1.0 / 3.0 - s * (1.0 / 5.0 - s / 7.0)));
}

float particlePhase(Hapke soil, float cosG) {
    if (soil.legendre) return 1.0 + soil.b * cosG + soil.c * (1.5 * cosG * cosG - 0.5);
    vec2 lobes = inversesqrt(1.0 + soil.b * soil.b + vec2(-2.0, 2.0) * soil.b * cosG);
    return (1.0 - soil.b * soil.b) * dot(lobes * lobes * lobes, vec2(1.0 + soil.c, 1.0 - soil.c)) / 2.0;
}

float coherentBackscatter(Hapke soil, float tanHalfG) {
    float y = min(tanHalfG / soil.hc, 1e6);
    float diffused = y < 0.1 ? 1.0 - y * (0.5 - y * (1.0 / 6.0 - y / 24.0)) : (1.0 - exp(-y)) / y;
    return soil.bc0 * (1.0 + diffused) / (2.0 * (1.0 + y) * (1.0 + y));
}

// Chandrasekhar's H function, in Hapke's 2002 approximation.
vec2 hFunction(float w, vec2 x) {
    float gamma = sqrt(1.0 - w);
    float r0 = (1.0 - gamma) / (1.0 + gamma);
    return 1.0 / (1.0 - w * x * (r0 + (0.5 - r0 * x) * log(1.0 + 1.0 / max(x, 1e-12))));
}

// The effective cosines of incidence and emission, and the shadowing function, of tilted facets (Hapke 1984).
vec3 roughened(float t, vec3 normal, vec3 light, vec3 view) {
    vec2 cosines = vec2(dot(normal, light), dot(normal, view));
    if (t == 0.0) return vec3(cosines, 1.0);
    vec3 lightPlane = cross(normal, light);
    vec3 viewPlane = cross(normal, view);
    vec2 sines = max(vec2(length(lightPlane), length(viewPlane)), 1e-12);
    // Along the normal there is no plane, and the azimuth has no effect.
    lightPlane = sines.x > 1e-9 ? lightPlane / sines.x : vec3(1.0, 0.0, 0.0);
    viewPlane = sines.y > 1e-9 ? viewPlane / sines.y : vec3(1.0, 0.0, 0.0);

    // From here x belongs to the steeper of the two directions, and y to the more grazing.
    bool lightIsSteeper = cosines.x >= cosines.y;
    vec2 c = lightIsSteeper ? cosines : cosines.yx;
    vec2 s = lightIsSteeper ? sines : sines.yx;
    vec2 q = min(c / (s * t), 1e3);
    vec2 e1 = exp(-2.0 / PI * q);
    vec2 e2 = exp(-q * q / PI);
    float chi = inversesqrt(1.0 + PI * t * t);
    vec2 eta = chi * (c + t * s * e2 / (2.0 - e1));

    float sinHalfPsi2 = dot(lightPlane - viewPlane, lightPlane - viewPlane) / 4.0;
    float cosHalfPsi2 = dot(lightPlane + viewPlane, lightPlane + viewPlane) / 4.0;
    float d = (1.0 - e1.y) + (1.0 - angleBetween(lightPlane, viewPlane) / PI * e1.x);
    vec2 tilt = cosHalfPsi2 * e2.y + sinHalfPsi2 * (e2.y - e2.x) * vec2(-1.0, 1.0);
    vec2 mu = max(chi * (c + t * s * tilt / max(d, 1e-6)), 1e-9);
    float f = exp(-2.0 * min(tanHalfAngle(lightPlane, viewPlane), 40.0));
    float hidden = max(1.0 - f + f * chi * c.x / eta.x, 1e-9);

    if (!lightIsSteeper) mu = mu.yx;
    return vec3(mu, mu.y * cosines.x / (eta.x * eta.y) * chi / hidden);
}

// The radiance factor, I/F. Unit vectors, all pointing away from the surface.
float radianceFactor(Hapke soil, vec3 normal, vec3 light, vec3 view) {
    if (dot(normal, light) <= 0.0 || dot(normal, view) < 0.0) return 0.0;
    vec3 rough = roughened(soil.tanTheta, normal, light, view);
    float tanHalfG = tanHalfAngle(light, view);
    float single = particlePhase(soil, dot(light, view)) * (1.0 + soil.bs0 / (1.0 + tanHalfG / soil.hs));
    vec2 h = hFunction(soil.w, rough.xy / soil.k);
    return soil.k * soil.w / 4.0 * rough.x / (rough.x + rough.y) * (single + h.x * h.y - 1.0) *
           (1.0 + coherentBackscatter(soil, tanHalfG)) * rough.z;
}
