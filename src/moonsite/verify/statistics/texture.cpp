#include "moonsite/verify/statistics/texture.h"

#include "moonsite/core/parallel.h"
#include "moonsite/terrain/survey.h"
#include "moonsite/verify/statistics/statistics.h"

namespace moonsite {
namespace {

constexpr Grid grid{0.5};
constexpr int side = 512;
constexpr int margin = 48;  // the transform wraps round

/// Lommel and Seeliger's law, with the Sun in the west.
SquareFft::Field shaded(const Terrain& terrain, const Window& window, const SquareFft& fft) {
    const Sample sample = terrain.sample(grid, window.grown(1), surface_channels);
    const dvec3 sun = bearing(270, 35);
    auto image = fft.field();
    for_each_texel(window, [&](int x, int y) {
        const dvec3 normal(sample.height(x - 1, y) - sample.height(x + 1, y),
                           sample.height(x, y - 1) - sample.height(x, y + 1), 2 * grid.texel_m);
        const double mu0 = std::max(glm::dot(normal, sun), 0.0);
        image[(y - window.y) * side + x - window.x] = static_cast<float>(mu0 / (mu0 + normal.z));
    });
    return image;
}

Texture texture_of(const Terrain& terrain, const Window& window, const SquareFft& fft) {
    auto image = shaded(terrain, window, fft);
    auto spectrum = fft.spectrum();
    fft.forward(image, spectrum);
    Texture texture{};
    for (int band = 0; band < texture_bands; ++band) {
        // The camera's own blur is 0.6 pixel.
        const auto blur = [&](double sigma) {
            std::vector<float> gains(side);
            for (int i = 0; i < side; ++i)
                gains[i] =
                    static_cast<float>(std::exp(-2 * square(pi * fft.frequency(i)) * (sigma * sigma + 0.36)));
            return gains;
        };
        const std::vector<float> narrow = blur(1 << band);
        const std::vector<float> wide = blur(2 << band);
        auto passed = fft.spectrum();
        for_each_texel({0, 0, fft.columns(), side}, [&](int x, int y) {
            const float gain = narrow[x] * narrow[y] - wide[x] * wide[y];
            passed[y * fft.columns() + x] = gain > 1e-9F ? spectrum[y * fft.columns() + x] * gain : 0;
        });
        fft.inverse(passed, image);

        std::vector<double> sizes;
        for_each_texel({margin / 2, margin / 2, side / 2 - margin, side / 2 - margin}, [&](int x, int y) {
            sizes.push_back(std::abs(image[2 * y * side + 2 * x]));
            texture.relative_rms[band] += square(sizes.back());
        });
        const auto high = sizes.begin() + std::ssize(sizes) * 99 / 100;
        std::ranges::nth_element(sizes, high);
        texture.tail[band] = *high / median(sizes);
    }
    const double second = texture.relative_rms[1];
    for (double& rms : texture.relative_rms) rms = std::sqrt(rms / second);
    return texture;
}

}  // namespace

std::vector<Texture> measure_texture(const Terrain& terrain) {
    const SquareFft fft(side);
    const std::vector<Window> windows = survey_windows(grid, side, 7, 6e3);
    std::vector<Texture> each(windows.size());
    parallel_for(windows.size(), [&](std::size_t i) { each[i] = texture_of(terrain, windows[i], fft); });
    return each;
}

}  // namespace moonsite
