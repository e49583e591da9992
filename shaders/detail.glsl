// SPDX-License-Identifier: MIT
// The site's third image: swatches of soil, and the shapes of rocks. gpu/detail_image.cpp lays it out.

uniform sampler2D texture_specular;

const int DETAIL_SHAPES_ROW = 1536;
const int DETAIL_SLOPES_ROW = 1899;
const int DETAIL_HEIGHT = 1900;

vec4 detailBytes(ivec2 pixel) {
    return texelFetch(texture_specular, ivec2(pixel.x, DETAIL_HEIGHT - 1 - pixel.y), 0) * 255.0;
}
