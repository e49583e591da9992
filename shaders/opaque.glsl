// SPDX-License-Identifier: MIT
// The material of hardware: GGX with Smith's exact separable masking and Schlick's Fresnel term, over a Lambert body.

struct OpaqueSurface {
    vec3 colour;      // linear reflectance
    float metallic;
    float roughness;  // GGX's alpha is its square
    float ior;
};

vec3 fresnel(OpaqueSurface surface, float cosine) {
    float bare = (surface.ior - 1.0) / (surface.ior + 1.0);
    vec3 headOn = mix(vec3(bare * bare), surface.colour, surface.metallic);
    float x = max(1.0 - cosine, 0.0);
    return headOn + (1.0 - headOn) * x * x * x * x * x;
}

// The light that the body sends back, of what enters it evenly, as seen at this cosine.
vec3 bodyReflectance(OpaqueSurface surface, float cosine) {
    return surface.colour * (1.0 - surface.metallic) * (1.0 - fresnel(surface, cosine));
}

// Per steradian, without the light's cosine. Unit vectors, all pointing away from the surface.
vec3 brdf(OpaqueSurface surface, vec3 normal, vec3 view, vec3 light) {
    vec2 mu = vec2(dot(normal, view), dot(normal, light));
    if (min(mu.x, mu.y) <= 0.0) return vec3(0.0);
    vec3 halfway = normalize(view + light);
    float alpha2 = surface.roughness * surface.roughness * surface.roughness * surface.roughness;
    // In single precision, 1 - cos^2 in place of the cross product is 3 % wrong at the least roughness.
    vec3 across = cross(normal, halfway);
    float spread = dot(across, across) + alpha2 * dot(normal, halfway) * dot(normal, halfway);
    vec2 unmasked = 2.0 / (mu + sqrt(alpha2 + (1.0 - alpha2) * mu * mu));
    vec3 specular = alpha2 / (spread * spread) * unmasked.x * unmasked.y * fresnel(surface, dot(view, halfway)) / 4.0;
    return (specular + bodyReflectance(surface, mu.x) * (1.0 - fresnel(surface, mu.y))) / PI;
}

vec3 srgbToLinear(vec3 encoded) {
    return mix(encoded / 12.92, pow((encoded + 0.055) / 1.055, vec3(2.4)), greaterThan(encoded, vec3(0.04045)));
}
