#include "moonsite/gpu/detail_image.h"

#include "moonsite/core/parallel.h"
#include "moonsite/terrain/relief/interpolation.h"

namespace moonsite {
namespace {

// These agree with shaders/detail.glsl and shaders/grain.glsl.
constexpr int detail_width = 1536;
constexpr int shapes_row = 1536;
constexpr int slopes_row = 1899;
constexpr int swatch_count = 3;
constexpr int octaves_per_swatch = 4;
constexpr int finest_shaded_octave = -9;

/// What the site's ground has on an octave and lacks on the `coarser` one, as one of two layers.
Swatch ground_swatch(const Terrain& terrain, int octave, int coarser, int side) {
    constexpr double corner_m = 512;  // away from whatever the user has put at the site
    const Grid grid = Grid::of_octave(octave);
    const Grid broad = Grid::of_octave(coarser);
    const int corner = round_int(corner_m / grid.texel_m);
    const Window window = Window{corner, corner, side, side}.grown(1);
    const Sample own =
        terrain.sample(grid, window, {.ground = true, .rock_height = true, .grain = false, .enlarge = true});
    const Sample base =
        terrain.sample(broad, resample_source(broad, grid, window), {.ground = true, .enlarge = true});
    const Raster<double> smooth = resample(base.ground, broad, grid, window);

    const Window moved = Window{0, 0, side, side}.grown(1);
    Swatch swatch{Raster<float>(moved), Raster<float>(moved)};
    const auto rock_shade = static_cast<float>(terrain.config().rocks.albedo_ratio - 1) / 2;
    for_each_texel(window, [&](int x, int y) {
        swatch.height_m.at(x - corner, y - corner) =
            static_cast<float>((own.height(x, y) - smooth.at(x, y)) / std::numbers::sqrt2);
        swatch.shade.at(x - corner, y - corner) = own.rock_height.at(x, y) > 0 ? rock_shade : 0;
    });
    return swatch;
}

/// Returns the RMS slope, along one axis, of two layers of it.
double put_swatch(const Swatch& swatch, double texel_m, const Window& pixels, Image& image) {
    const auto code = [](float value, float zero, float per_unit) {
        return static_cast<std::uint8_t>(std::min(std::max(zero + 0.5F + value * per_unit, 0.0F), 255.0F));
    };
    const auto per_m = static_cast<float>(1 / texel_m);
    double squares = 0;
    for (int y = 0; y < pixels.height; ++y) {
        std::uint8_t* pixel = image.pixel(pixels.x, pixels.y + y);
        const float* heights = &swatch.height_m.at(0, y);
        const float* shades = &swatch.shade.at(0, y);
        const std::ptrdiff_t row = swatch.height_m.stride();
        for (int x = 0; x < pixels.width; ++x) {
            const glm::vec2 slope =
                glm::vec2(heights[x + 1] - heights[x - 1], heights[x + row] - heights[x - row]) * (per_m / 2);
            *pixel++ = code(heights[x] * per_m, 96, 16);
            *pixel++ = code(slope.x, 128, 48);
            *pixel++ = code(slope.y, 128, 48);
            *pixel++ = code(shades[x], 96, 128);
            squares += glm::dot(slope, slope);
        }
    }
    return std::sqrt(squares / pixels.width / pixels.height);
}

/// A swatch's finest octave is a square, and the others lie in a column beside it.
void put_octave(const Terrain& terrain, int number, int coarser_by, Image& image) {
    const int whole = number == 0 ? 1024 : 512;
    ivec2 corner = number == 0 ? ivec2(0) : ivec2(768 * (number - 1), 1024);
    if (coarser_by > 0) corner += ivec2(whole, whole - (2 * whole >> coarser_by));
    const Window pixels{corner.x, corner.y, whole >> coarser_by, whole >> coarser_by};
    const int finest = finest_shaded_octave + number * octaves_per_swatch;
    const int octave = finest + coarser_by;
    const auto put = [&](const Swatch& swatch) {
        return put_swatch(swatch, std::ldexp(1.0, octave), pixels, image);
    };
    const double slope = number == 0
                             ? put(terrain.grain().swatch(octave))
                             : put(ground_swatch(terrain, octave, finest + octaves_per_swatch, pixels.width));
    image.pixel(number, slopes_row)[coarser_by] =
        static_cast<std::uint8_t>(round_int(255 * std::min(slope, 1.0)));
}

/// Each pixel holds a vertex's radius and the next one's, high bytes first.
void put_shape(int number, Image& image) {
    constexpr int width = 1 << RadialShape::row_bits;
    constexpr int height = RadialShape::cells + 1;
    constexpr int across = detail_width / width;
    const RadialShape& shape = rock_shape(number);
    for_each_texel({0, 0, RadialShape::cells, height}, [&](int x, int y) {
        std::uint8_t* pixel =
            image.pixel(number % across * width + x, shapes_row + number / across * height + y);
        for (const int code : {shape.code(x, y), shape.code(x + 1, y)}) {
            *pixel++ = static_cast<std::uint8_t>(code / 256);
            *pixel++ = static_cast<std::uint8_t>(code % 256);
        }
    });
}

}  // namespace

Image detail_image(const Terrain& terrain) {
    const bool is_used = terrain.grain().exists() || terrain.rocks().are_solid();
    Image image(is_used ? detail_width : 1, is_used ? slopes_row + 1 : 1, 4);
    std::ranges::fill(image.bytes.span(), 255);  // OpenSpace drops an image that is wholly transparent.
    if (terrain.grain().exists()) {
        parallel_for(std::size_t{swatch_count} * octaves_per_swatch, [&](std::size_t i) {
            put_octave(terrain, static_cast<int>(i) / octaves_per_swatch,
                       static_cast<int>(i) % octaves_per_swatch, image);
        });
    }
    if (terrain.rocks().are_solid())
        parallel_for(rock_shape_count, [&](std::size_t i) { put_shape(static_cast<int>(i), image); });
    return image;
}

}  // namespace moonsite
