// These numbers are assumed, and chosen to resemble Apollo photographs.
#include "moonsite/terrain/soil/clods.h"

#include <utility>

namespace moonsite {
namespace {

constexpr double clod_exponent = 3.1;  ///< Counts fall as this power of size.
constexpr double widest_clod_m = 0.036;
constexpr double least_clod_m = 0.003;

/// This part of them is stone, which is brighter than soil.
constexpr double pebble_share = 0.4;

/// A low dome, cut by slanting faces.
struct Clod {
    Clod(dvec2 centre, double diameter, Random random)
        : place(centre),
          diameter_m(diameter),
          height_m(diameter_m * random.uniform(0.16, 0.44)),
          shade(random.uniform() < pebble_share ? random.uniform(0.15, 0.6) : random.uniform(-0.1, 0.15)) {
        for (glm::vec2& side : sides) side = {random.uniform(-1.5, 1.5), random.uniform(-1.5, 1.5)};
        for (glm::vec2& face : faces) face = {random.uniform(-0.7, 0.7), random.uniform(-0.7, 0.7)};
    }

    dvec2 place;
    double diameter_m;
    double height_m;
    double shade;
    std::array<glm::vec2, 5> sides{};  ///< The normal of each, over its distance in radii.
    std::array<glm::vec2, 2> faces{};  ///< The gradients of its top.
};

/// `tops` are the heights of the clods so far, above the relief.
void draw_clod(const Clod& clod, const Grid& grid, Raster<float>& tops, Swatch& swatch) {
    // One that is narrower than the lattice can show is spread out, and lowered to cast as much shadow.
    const double uncut_m = 0.65 * clod.diameter_m;
    const double radius_m = std::max(uncut_m, 0.9 * grid.texel_m);
    const auto kept = static_cast<float>(uncut_m / radius_m);
    const auto radius_texels = static_cast<float>(radius_m / grid.texel_m);
    for_each_texel(grid.covering(Bounds::around(clod.place, radius_m)).clipped(tops.window()), [&](int x,
                                                                                                   int y) {
        const glm::vec2 offset = (grid.centre(x, y) - clod.place) / radius_m;
        float outward = glm::length(offset);
        for (const glm::vec2& side : clod.sides) outward = std::max(outward, glm::dot(side, offset));
        if (outward >= 1) return;
        // The foot is eased over a texel, or the lattice would show in it.
        const float cover = std::min(1.5F * (1 - outward) * radius_texels, 1.0F);
        const float crown = 1.1F + std::min(glm::dot(clod.faces[0], offset), glm::dot(clod.faces[1], offset));
        const float top = static_cast<float>(clod.height_m) * kept * crown *
                          std::sqrt(1 - outward * square(outward)) * cover;
        if (top <= tops.at(x, y)) return;
        swatch.height_m.at(x, y) += top - std::exchange(tops.at(x, y), top);
        swatch.shade.at(x, y) += static_cast<float>(clod.shade) * square(kept) * cover;
    });
}

}  // namespace

void add_clods(double per_m2, Key key, const Raster<float>& patches, const Grid& grid, Swatch& swatch) {
    const auto wider_than = [&](double diameter_m) {
        return per_m2 * square(Swatch::side_m) * std::pow(diameter_m / 0.01, -clod_exponent);
    };
    const double least_m = std::max(0.7 * grid.texel_m, least_clod_m);
    const Grid patch_grid = Grid::of_octave(Swatch::coarsest_octave);
    Raster<float> tops(swatch.height_m.window(), 0);

    // Each octave of size has a stream of its own, so every lattice finds the same clods. Candidates are as
    // dense as the densest patch, and are thinned.
    for (int size = 0; std::ldexp(widest_clod_m, -size) > least_m; ++size) {
        const double high_m = std::ldexp(widest_clod_m, -size);
        const int candidates = round_int(densest_patch * (wider_than(high_m / 2) - wider_than(high_m)));
        const double least_variate = std::pow(least_m / high_m, -clod_exponent);
        Random random(key.hashed_with(size));
        for (int i = 0; i < candidates; ++i) {
            const dvec2 place{random.uniform(0, Swatch::side_m), random.uniform(0, Swatch::side_m)};
            const double variate = random.uniform(1, std::exp2(clod_exponent));
            const double needed = random.uniform(0, densest_patch);
            if (variate > least_variate ||
                needed > bilinear(patch_grid.index(place), [&](int x, int y) { return patches.at(x, y); }))
                continue;
            const Clod clod(place, high_m * std::pow(variate, -1 / clod_exponent),
                            Random(key.hashed_with(size, i)));
            draw_clod(clod, grid, tops, swatch);
        }
    }
}

}  // namespace moonsite
