// SPDX-License-Identifier: MIT
// Sun, earthshine and lamp on soil, and the diagnostic modes. Irradiance is relative to the Sun's at 1 AU.

struct Light {
    vec3 direction;
    float irradiance;
    float radius;  // of its disk, in radians
};

// The part of a disk that another hides, when their centres are `apart`.
float hiddenFraction(float radius, float other, float apart) {
    if (apart >= radius + other) return 0.0;
    if (apart <= other - radius) return 1.0;
    vec2 radii = vec2(radius, other);
    vec2 halfAngles = acos(clamp((apart * apart + radii * radii - radii.yx * radii.yx) / (2.0 * apart * radii), -1.0, 1.0));
    return clamp(dot(radii * radii, halfAngles - sin(2.0 * halfAngles) / 2.0) / (PI * radius * radius), 0.0, 1.0);
}

// At a point of the model, which in an eclipse may be in the Earth's shadow.
Light sunLight(vec3 point) {
    float nearness = 1.0 / lightIntensities[SLOT_SUN_DISTANCE];
    Light sun = Light(slotDirection(SLOT_SUN), lightIntensities[SLOT_SUN] * nearness * nearness, SUN_RADIUS * nearness);
    vec3 toEarth = slotDirection(SLOT_EARTH) * lightIntensities[SLOT_EARTH_DISTANCE] - point / EARTH_DISTANCE_M;
    float apart = length(sun.direction - normalize(toEarth));
    if (ECLIPSES) sun.irradiance *= 1.0 - hiddenFraction(sun.radius, EARTH_RADIUS / length(toEarth), apart);
    return sun;
}

// The Earth is a Lambert sphere.
Light earthLight() {
    vec3 direction = slotDirection(SLOT_EARTH);
    float phase = angleBetween(slotDirection(SLOT_SUN), -direction);
    float brightness = FULL_EARTH * max(sin(phase) + (PI - phase) * cos(phase), 0.0) / PI;
    float nearness = 1.0 / lightIntensities[SLOT_EARTH_DISTANCE];
    return Light(direction, lightIntensities[SLOT_EARTH] * brightness * nearness * nearness, EARTH_RADIUS * nearness);
}

vec3 lampFromEye() {
    return lightIntensities[SLOT_LAMP_UP] * slotDirection(SLOT_LAMP_UP);
}

Light lampLight(vec3 fromEye) {
    vec3 toLamp = lampFromEye() - fromEye;
    vec3 direction = normalize(toLamp);
    float offAxis = 2.0 * angleBetween(-direction, slotDirection(SLOT_LAMP_FORWARD)) / lightIntensities[SLOT_LAMP_FORWARD];
    float onAxis = liveLamp() * lightIntensities[SLOT_LAMP_POWER] / dot(toLamp, toLamp);
    return Light(direction, onAxis * exp2(-offAxis * offAxis), 0.0);
}

// Whether it could change a displayed pixel, as earthshine by day cannot.
bool isNoticeable(Light light) {
    return light.irradiance * liveGain() > 1e-3;
}

// `rock` is 1 on a rock, whose opposition surge is weaker.
Hapke soilInMode(float tanTheta, float rock) {
    int mode = liveMode();
    float surge = mix(1.0, ROCK_SURGE_RATIO, rock);
    Hapke soil = Hapke(SOIL_LEGENDRE, SOIL_W, SOIL_B, SOIL_C, surge * SOIL_BS0, SOIL_HS, surge * SOIL_BC0, SOIL_HC, tanTheta, SOIL_K);
    if (mode == MODE_NO_OPPOSITION || mode == MODE_BACKSCATTER_ONLY) soil.bs0 = 0.0;
    if (mode == MODE_NO_OPPOSITION || mode == MODE_SHADOW_HIDING_ONLY) soil.bc0 = 0.0;
    if (mode == MODE_NO_ROUGHNESS) soil.tanTheta = 0.0;
    return soil;
}

// A smooth normal can face away from an eye that sees its facet. Hapke's model is finite at grazing emission.
vec3 facingEye(vec3 normal, vec3 view) {
    const float LEAST_COSINE = 1e-3;
    return normalize(normal + view * max(LEAST_COSINE - dot(normal, view), 0.0));
}

// What one unshadowed light sends to the eye, with the gain applied.
float reflected(Light light, Hapke soil, vec3 normal, vec3 view) {
    float lambert = SOIL_NORMAL_ALBEDO * max(dot(normal, light.direction), 0.0);
    float hapke = radianceFactor(soil, normal, light.direction, view);
    return liveGain() * light.irradiance * (liveMode() == MODE_LAMBERT ? lambert : hapke);
}

// White below a quarter of a degree, and a new colour at each doubling.
vec3 phaseBand(vec3 light, vec3 view) {
    float phase = degrees(angleBetween(light, view));
    if (phase < 0.25) return vec3(1.0, 1.0, 1.0);
    if (phase < 0.5) return vec3(0.9, 0.1, 0.1);
    if (phase < 1.0) return vec3(1.0, 0.55, 0.1);
    if (phase < 2.0) return vec3(0.95, 0.9, 0.15);
    if (phase < 4.0) return vec3(0.15, 0.7, 0.2);
    return phase < 8.0 ? vec3(0.15, 0.3, 0.9) : vec3(0.45, 0.15, 0.6);
}

// `radiance`, unless the mode shows something else in false colour.
vec3 inMode(vec3 radiance, vec3 fromEye, float sunVisibility) {
    vec3 view = -normalize(fromEye);
    if (liveMode() == MODE_LAMP_PHASE) return displayedAs(phaseBand(lampLight(fromEye).direction, view));
    if (liveMode() == MODE_SUN_PHASE) return displayedAs(phaseBand(slotDirection(SLOT_SUN), view));
    if (liveMode() == MODE_SUN_VISIBILITY) return displayedAs(mix(vec3(0.05, 0.08, 0.35), vec3(1.0), sunVisibility));
    return radiance;
}
