#include "moonsite/terrain/soil/grain.h"

#include "moonsite/terrain/relief/interpolation.h"

namespace moonsite {
namespace {

/// The lattice on which the grain's strength is worked out.
constexpr int strength_octave = -3;

/// Wellons's `lowbias32`, since a shader has no 64-bit integers.
std::uint32_t scrambled(std::uint32_t bits) {
    bits = (bits ^ bits >> 16U) * 0x7feb352dU;
    bits = (bits ^ bits >> 15U) * 0x846ca68bU;
    return bits ^ bits >> 16U;
}

/// Along one axis, how a square is cut from the swatch.
struct Cut {
    /// From the low nine bits. Cuts start on the coarsest octave's lattice, so all octaves agree.
    Cut(std::uint32_t bits, int square_side) : is_mirrored((bits & 256U) != 0), side(square_side) {
        constexpr int starts = 48;
        constexpr int starts_per_square = 16;
        start = static_cast<int>(bits & 255U) * starts / 256 * (side / starts_per_square);
    }

    int source(int within) const { return start + (is_mirrored ? side - 1 - within : within); }

    bool is_mirrored;
    int side;
    int start;
};

Raster<float> resampled(const Raster<float>& values, const Grid& from, const Grid& to, const Window& window) {
    Raster<double> source(values.window());
    for_each_texel(source.window(), [&](int x, int y) { source.at(x, y) = values.at(x, y); });
    const Raster<double> moved = resample(source, from, to, window);
    Raster<float> result(window);
    for_each_texel(window, [&](int x, int y) { result.at(x, y) = static_cast<float>(moved.at(x, y)); });
    return result;
}

}  // namespace

Grain::Grain(const Config& config, const SoilAlbedo& albedo)
    : law_(config.relief), key_(config.seed, Layer::grain), seed_(grain_seed(config)), albedo_(&albedo) {}

const Swatch& Grain::swatch(int octave) const {
    LazySwatch& lazy = swatches_.at(octave - Swatch::finest_octave);
    std::call_once(lazy.made, [&] { lazy.swatch = make_swatch(law_, key_, octave); });
    return lazy.swatch;
}

Swatch Grain::sample(const Grid& grid, const Window& window) const {
    assert(shows_on(grid));
    const int octave = std::max(std::ilogb(grid.texel_m), Swatch::finest_octave);
    const Grid native = Grid::of_octave(octave);
    if (grid != native) {
        const Swatch source = sample(native, resample_source(native, grid, window));
        return {resampled(source.height_m, native, grid, window),
                resampled(source.shade, native, grid, window), source.slope_variance};
    }
    Swatch sum{{window, 0}, {window, 0}, 2 * swatch(octave).slope_variance};
    for (const int layer : {0, 1}) add_layer(layer, octave, sum);
    strengthen_where_fresh(grid, sum.height_m);
    return sum;
}

void Grain::add_layer(int layer, int octave, Swatch& sum) const {
    const Swatch& source = swatch(octave);
    const Window& window = sum.height_m.window();
    const double texel_m = std::ldexp(1.0, octave);
    const int side = static_cast<int>(square_m / texel_m);
    std::vector<float> fades(side);
    for (int i = 0; i < side; ++i)
        fades[i] = static_cast<float>(std::min((std::min(i, side - 1 - i) + 0.5) * texel_m / fade_m, 1.0));

    // The second layer's courses lie across the first's joints, and each course slides along by its own
    // amount.
    const int rise = layer * side / 2;
    for (int row = floor_div(window.y - rise, side); row * side + rise < window.y_end(); ++row) {
        const std::uint32_t course = scrambled(seed_ + static_cast<std::uint32_t>(2 * row + layer));
        const int slide = static_cast<int>(course & 15U) * side / 16;
        for (int column = floor_div(window.x - slide, side); column * side + slide < window.x_end();
             ++column) {
            const std::uint32_t bits = scrambled(course + static_cast<std::uint32_t>(column));
            const Cut east(bits, side);
            const Cut north(bits >> 16U, side);
            const Window square{column * side + slide, row * side + rise, side, side};
            const Window part = square.clipped(window);
            const int first = part.x - square.x;
            for (int y = part.y; y < part.y_end(); ++y) {
                const auto add_row = [&](const Raster<float>& from, Raster<float>& to) {
                    const float* in = &from.at(east.source(first), north.source(y - square.y));
                    float* out = &to.at(part.x, y);
                    const float fade = fades[y - square.y];
                    const float* across = &fades[first];
                    if (east.is_mirrored) {
                        for (int i = 0; i < part.width; ++i) out[i] += fade * across[i] * in[-i];
                    } else {
                        for (int i = 0; i < part.width; ++i) out[i] += fade * across[i] * in[i];
                    }
                };
                add_row(source.height_m, sum.height_m);
                add_row(source.shade, sum.shade);
            }
        }
    }
}

void Grain::strengthen_where_fresh(const Grid& grid, Raster<float>& heights) const {
    const Window& window = heights.window();
    const Grid coarse = Grid::of_octave(strength_octave);
    const Raster<float> nodes = strengths(coarse.covering(grid.bounds(window)).grown(1));
    const Raster<float> factors =
        enlarged(coarse, grid, window, [&](int x, int y) { return nodes.at(x, y); });
    for_each_texel(window, [&](int x, int y) { heights.at(x, y) *= factors.at(x, y); });
}

Raster<float> Grain::strengths(const Window& window) const {
    constexpr int side = 32;
    Raster<float> result(window);
    for_each_texel(window.coarsened(side), [&](int i, int j) {
        const Window block{i * side, j * side, side, side};
        const auto albedo = albedo_blocks_.get(
            {i, j}, [&] { return albedo_->sample(Grid::of_octave(strength_octave), block); });
        for_each_texel(block.clipped(window), [&](int x, int y) {
            result.at(x, y) =
                std::clamp(1 + strength_per_albedo * (albedo->at(x, y) - 1), least_strength, most_strength);
        });
    });
    return result;
}

}  // namespace moonsite
