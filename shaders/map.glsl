// SPDX-License-Identifier: MIT
// From the model's axes to the map. Single precision cannot hold a place kilometres out to a part of a fine texel, so
// points are offsets from the eye, whose rounding grows with distance as a pixel does.

struct Ray {
    vec3 origin;     // from the eye
    vec3 direction;  // of unit length
};

const float NEVER = 1e30;

vec3 fromMoonCentre(vec3 point) {
    return vec3(point.xy, point.z + ORIGIN_RADIUS_M);
}

// The eye on the Moon. `placeEye` sets these.
float eyeRadius;
float eyeHeight;  // above the origin's
vec3 eyeUp;

void placeEye() {
    eyeRadius = length(fromMoonCentre(eye));
    eyeHeight = (dot(eye, eye) + 2.0 * ORIGIN_RADIUS_M * eye.z) / (ORIGIN_RADIUS_M + eyeRadius);
    eyeUp = fromMoonCentre(eye) / eyeRadius;
}

vec2 eyeOnMap() {
    return eyeUp.xy * MOON_RADIUS_M;
}

struct MapPoint {
    vec2 position;    // map metres from the eye's
    float height;     // above the eye's
    vec3 up;
    float curvature;  // 1 over its distance from the Moon's centre
};

// Arranged so that no large terms cancel.
MapPoint onMap(vec3 fromEye) {
    float growth = 2.0 * eyeRadius * dot(eyeUp, fromEye) + dot(fromEye, fromEye);  // of the squared radius
    vec3 fromCentre = eyeUp * eyeRadius + fromEye;
    float radius = length(fromCentre);
    float height = growth / (radius + eyeRadius);
    float curvature = 1.0 / radius;
    return MapPoint((fromEye.xy - eyeUp.xy * height) * (MOON_RADIUS_M * curvature), height, fromCentre * curvature, curvature);
}

// The t at which a ray from the eye enters the sphere through the highest ground, or NEVER.
float descentToGround(vec3 direction) {
    float above = eyeHeight - HIGHEST_M;
    float inward = -eyeRadius * dot(eyeUp, direction);
    float excess = above * (above + 2.0 * (ORIGIN_RADIUS_M + HIGHEST_M));  // of the eye's squared radius over the sphere's
    if (above <= 0.0) return 0.0;
    return inward > 0.0 && inward * inward > excess ? excess / (inward + sqrt(inward * inward - excess)) : NEVER;
}
