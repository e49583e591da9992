// SPDX-License-Identifier: MIT
// Reading the globe's images. Directions are Moon-fixed unit vectors, and heights are above the sphere.

uniform sampler2D texture_diffuse;  // the whole Moon, by longitude and latitude
uniform sampler2D texture_normal;   // the site's surroundings, on the site's map

float globeTexelM() {
    return PI * MOON_RADIUS_M / float(textureSize(texture_diffuse, 0).y);
}

// Whole numbers at texel centres.
vec2 indexOf(vec3 up, bool near) {
    vec2 onMap = (up * SITE_AXES).xy * (MOON_RADIUS_M / SURROUNDINGS_TEXEL_M) + vec2(textureSize(texture_normal, 0)) / 2.0;
    vec2 onGlobe = (vec2(atan(up.y, up.x + 1e-12), atan(up.z, length(up.xy))) / PI + vec2(1.0, 0.5)) * float(textureSize(texture_diffuse, 0).y);
    return (near ? onMap : onGlobe) - 0.5;
}

// Height and albedo.
vec2 texelAt(ivec2 texel, bool near) {
    vec3 bytes;
    if (near) {
        bytes = texelFetch(texture_normal, clamp(texel, ivec2(0), textureSize(texture_normal, 0) - 1), 0).rgb;
    } else {
        ivec2 size = textureSize(texture_diffuse, 0);
        int column = texel.x + (texel.x < 0 ? size.x : 0) - (texel.x >= size.x ? size.x : 0);
        bytes = texelFetch(texture_diffuse, ivec2(column, clamp(texel.y, 0, size.y - 1)), 0).rgb;
    }
    vec3 codes = floor(255.0 * bytes + 0.5);
    return vec2((256.0 * codes.r + codes.g - GLOBE_CODE_OF_SPHERE) * GLOBE_METRES_PER_CODE, codes.b / ALBEDO_CODE_OF_ONE);
}

// 1 over the site. It falls to 0 at the edge of the surroundings, and where their texels are too small to see.
float nearness(vec3 up, float pixelM) {
    vec3 local = up * SITE_AXES;
    vec2 outward = local.xy * (2.0 * MOON_RADIUS_M / SURROUNDINGS_TEXEL_M) / vec2(textureSize(texture_normal, 0));
    float inside = 1.0 - smoothstep(0.75, 0.99, sqrt(length(outward * outward)));
    return GLOBE_IS_MAPPED && local.z > 0.0 ? inside * (1.0 - smoothstep(2.0, 5.0, pixelM / SURROUNDINGS_TEXEL_M)) : 0.0;
}

// By a quadratic spline, whose slope has no creases.
vec3 gradientAt(vec3 up, bool near) {
    vec2 index = indexOf(up, near);
    vec2 middle = floor(index + 0.5);
    vec2 past = index - middle;
    vec2 weights[3] = vec2[](0.5 * (0.5 - past) * (0.5 - past), 0.75 - past * past, 0.5 * (0.5 + past) * (0.5 + past));
    vec2 rates[3] = vec2[](past - 0.5, -2.0 * past, past + 0.5);
    vec2 rise = vec2(0.0);
    for (int j = 0; j < 3; ++j) {
        for (int i = 0; i < 3; ++i)
            rise += texelAt(ivec2(middle) + ivec2(i - 1, j - 1), near).x * vec2(rates[i].x * weights[j].y, weights[i].x * rates[j].y);
    }
    vec3 east = normalize(vec3(-up.y, up.x + 1e-9, 0.0));
    vec3 onMap = SITE_AXES * vec3(rise / SURROUNDINGS_TEXEL_M, 0.0);
    vec3 onGlobe = (rise.x / max(length(up.xy), 0.02) * east + rise.y * cross(up, east)) / globeTexelM();
    return near ? onMap - up * dot(up, onMap) : onGlobe;
}

// Height and albedo, bilinear.
vec2 mapAt(vec3 up, bool near) {
    vec2 index = indexOf(up, near);
    ivec2 corner = ivec2(floor(index));
    vec2 past = index - vec2(corner);
    return mix(mix(texelAt(corner, near), texelAt(corner + ivec2(1, 0), near), past.x),
               mix(texelAt(corner + ivec2(0, 1), near), texelAt(corner + 1, near), past.x), past.y);
}
