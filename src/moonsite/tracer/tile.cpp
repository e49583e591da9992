#include "moonsite/tracer/tile.h"

#include <bit>

namespace moonsite {
namespace {

constexpr int vertices = TileGeometry::side;
using VertexHeights = std::array<float, std::size_t{vertices} * vertices>;

/// The next level's bilinear surface at each vertex, above `base_m`. Texel centres do not coincide: vertex v
/// is at v / 2 - 1 / 4 in the next level.
VertexHeights enlarged(const TileName& name, const TileHeights& parent, double base_m) {
    const ivec2 first = ivec2(name.x & 1, name.y & 1) * (tile_side / 2);
    const auto shift_m = static_cast<float>(parent.base_m - base_m);
    VertexHeights heights;
    for (int y = 0; y < vertices; ++y) {
        const float* nearer = &parent.above_base_m[TileHeights::index(first.x - 1, first.y + y / 2)];
        const float* further = nearer + (y % 2 == 0 ? -TileHeights::side : TileHeights::side);
        std::array<float, tile_side / 2 + 2> row{};
        for (std::size_t i = 0; i < row.size(); ++i)
            row[i] = 0.75F * nearer[i] + 0.25F * further[i] + shift_m;
        float* out = &heights[std::size_t{vertices} * y];
        for (std::size_t i = 0; i < tile_side / 2; ++i) {
            out[2 * i] = 0.75F * row[i + 1] + 0.25F * row[i];
            out[2 * i + 1] = 0.75F * row[i + 1] + 0.25F * row[i + 2];
        }
        out[tile_side] = 0.75F * row[tile_side / 2 + 1] + 0.25F * row[tile_side / 2];
    }
    return heights;
}

/// `tops` holds the higher of each vertex's two codes.
void build_pyramid(const std::array<int, std::size_t{vertices} * vertices>& tops, std::span<float> maxima) {
    constexpr std::ptrdiff_t width = TileGeometry::pyramid_width;
    constexpr std::ptrdiff_t cells = 1 << TileGeometry::least_scale;
    for (std::ptrdiff_t y = 0; y < width; ++y) {
        std::array<int, vertices> columns{};
        for (std::ptrdiff_t row = cells * y; row <= cells * (y + 1); ++row) {
            for (int x = 0; x < vertices; ++x) columns[x] = std::max(columns[x], tops[row * vertices + x]);
        }
        for (std::ptrdiff_t x = 0; x < width; ++x)
            maxima[y * width + x] =
                static_cast<float>(std::ranges::max(std::span(&columns[cells * x], cells + 1)));
    }
    for (int scale = TileGeometry::least_scale + 1; scale <= tile_bits; ++scale) {
        for_each_texel(
            {0, 0, tile_side >> scale, tile_side >> scale}, [&](std::ptrdiff_t x, std::ptrdiff_t y) {
                const float* child = &maxima[(TileGeometry::first_row(scale - 1) + 2 * y) * width + 2 * x];
                maxima[(TileGeometry::first_row(scale) + y) * width + x] =
                    std::max({child[0], child[1], child[width], child[width + 1]});
            });
    }
}

}  // namespace

TileHeights::TileHeights(const Sample& sample) : grain_variance(sample.grain_variance), rocks(sample.solids) {
    const Window& texels = sample.ground.window();
    assert(texels.width == side && texels.height == side);
    base_m = sample.ground.at(texels.x + side / 2, texels.y + side / 2);
    static constexpr std::array<float, side> zeros{};
    for (int y = 0; y < side; ++y) {
        const auto row_of = [&](const Raster<float>& raster) {
            return raster.empty() ? zeros.data() : raster.row(texels.y + y).data();
        };
        const double* ground = sample.ground.row(texels.y + y).data();
        const float* rock = row_of(sample.rock_height);
        const float* shade = row_of(sample.grain_shade);
        for (int x = 0; x < side; ++x) {
            const auto bits = std::bit_cast<std::int32_t>(static_cast<float>(ground[x] - base_m) + rock[x]);
            const int code = std::clamp(static_cast<int>(shade[x] * (1 / shade_step) + (plain_shade + 0.5F)),
                                        0, (1 << shade_bits) - 1);
            above_base_m[y * side + x] =
                std::bit_cast<float>((bits & -(2 << shade_bits)) | code << 1 | (rock[x] > 0 ? 1 : 0));
        }
    }
}

TileGeometry::TileGeometry(const TileName& name, const TileHeights& own, const TileHeights* parent,
                           double texel_m)
    : rocks(own.rocks) {
    for (const SolidRock& rock : rocks) rocks_top_m = std::max(rocks_top_m, rock.bounds.max.z);
    constexpr double softness_per_slope = 200;  // Fitted to photographs; in texels.
    softness_m = static_cast<float>(softness_per_slope * std::sqrt(own.grain_variance) * texel_m);
    VertexHeights fine;
    for (int y = 0; y < side; ++y)
        std::copy_n(&own.above_base_m[TileHeights::index(0, y)], side, &fine[std::size_t{side} * y]);
    const VertexHeights coarse = parent != nullptr ? enlarged(name, *parent, own.base_m) : fine;

    // Column by column, which vectorises.
    std::array<float, side> lowest{};
    std::array<float, side> highest{};
    std::array<float, side> detail{};
    for (int y = 0; y < side; ++y) {
        for (int x = 0; x < side; ++x) {
            const float a = fine[y * side + x];
            const float b = coarse[y * side + x];
            lowest[x] = std::min(lowest[x], std::min(a, b));
            highest[x] = std::max(highest[x], std::max(a, b));
            detail[x] = std::max(detail[x], a - b);
        }
    }
    const float lowest_m = std::ranges::min(lowest);
    constexpr float most_code = 65534;
    base_m = own.base_m + lowest_m;
    step_m = std::max(std::ranges::max(highest) - lowest_m, 1e-3F) / most_code;
    detail_m = std::ranges::max(detail);

    std::array<int, std::size_t{side} * side> tops;
    const auto code = [&, per_m = 1 / step_m](float height_m) {
        // NOLINTNEXTLINE(*-incorrect-roundings): it is never negative, and this form vectorises
        return static_cast<int>((height_m - lowest_m) * per_m + 0.5F);
    };
    for (std::size_t i = 0; i < tops.size(); ++i) {
        codes[i] = code(fine[i]) | code(coarse[i]) << 16;
        tops[i] = std::max(code(fine[i]), code(coarse[i]));
    }
    std::fill(codes.begin() + tops.size(), codes.end(), 0);
    build_pyramid(tops, maxima);
}

double TileGeometry::height_m(ivec2 cell, dvec2 within, float blend) const {
    return base_m + step_m * bilinear(dvec2(cell) + glm::min(within, 0.999999), [&](int x, int y) {
                        const std::int32_t both = codes[y * side + x];
                        return std::lerp(both & 0xffff, both >> 16 & 0xffff, blend);
                    });
}

double TileGeometry::highest_m(const Window& cells, int scale) const {
    float code = 0;
    for (int y = cells.y >> scale; y <= (cells.y_end() - 1) >> scale; ++y) {
        for (int x = cells.x >> scale; x <= (cells.x_end() - 1) >> scale; ++x)
            code = std::max(code, maxima[(first_row(scale) + y) * pyramid_width + x]);
    }
    return base_m + double{step_m} * code;
}

TileAlbedo::TileAlbedo(const Raster<float>& albedo) {
    const Window& samples = albedo.window();
    assert(samples.width == albedo_cells + 1 && samples.height == albedo_cells + 1);
    const auto code = [&](int x, int y) {
        return std::min(round_int(albedo.at(samples.x + x, samples.y + y) * albedo_code_of_one), 255);
    };
    for_each_texel({0, 0, albedo_cells, albedo_cells}, [&](int x, int y) {
        corners[y * albedo_cells + x] =
            code(x, y) | code(x + 1, y) << 8 | code(x, y + 1) << 16 | code(x + 1, y + 1) << 24;
    });
}

}  // namespace moonsite
