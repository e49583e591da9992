// SPDX-License-Identifier: MIT
// The site's second image: 32-bit entries, one to a pixel. docs/formats.md has the layout.

uniform sampler2D texture_normal;

// OpenSpace flips an image as it loads it, hence the row arithmetic.
vec4 tablePixel(int entry) {
    return texelFetch(texture_normal, ivec2(entry & (TABLE_WIDTH - 1), TABLE_HEIGHT - 1 - (entry >> findMSB(TABLE_WIDTH))), 0);
}

ivec4 tableBytes(int entry) {
    return ivec4(tablePixel(entry) * 255.0 + 0.5);
}

// An entry's two 16-bit fields, to within 0.01.
vec2 fieldsOf(vec4 pixel) {
    return pixel.rb * 65280.0 + pixel.ga * 255.0;
}

ivec2 tableFields(int entry) { return ivec2(fieldsOf(tablePixel(entry)) + 0.5); }
vec2 tablePair(int entry) { return vec2(tableFields(entry)); }

int tableWord(int entry) {
    ivec2 fields = tableFields(entry);
    return fields.x << 16 | fields.y;
}

float tableFloat(int entry) { return intBitsToFloat(tableWord(entry)); }
vec3 tableVector(int entry) { return vec3(tableFloat(entry), tableFloat(entry + 1), tableFloat(entry + 2)); }

// A running OpenSpace compiles a reinstalled bundle's constants at once, but keeps the images that it has loaded.
bool tablesSuitConstants() {
    return textureSize(texture_normal, 0) == ivec2(TABLE_WIDTH, TABLE_HEIGHT) && uint(tableWord(TABLE_STAMP)) == MODEL_STAMP;
}
