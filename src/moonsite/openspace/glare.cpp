#include "moonsite/openspace/glare.h"

#include "moonsite/core/raster.h"

namespace moonsite {

Image sun_glare() {
    constexpr int side = 256;
    constexpr double core_deg = 0.7;
    Image image(side, side, 4);
    for_each_texel({0, 0, side, side}, [&](int x, int y) {
        const double outward = glm::length((dvec2(x, y) + 0.5) * (2.0 / side) - 1.0);
        // Veiling glare falls with the square of the angle. Colour and alpha are multiplied, so each holds
        // the root, which keeps the faint rim free of bands.
        const double root =
            smooth_step(2 * (1 - outward)) / std::hypot(1, outward * glare_radius_deg / core_deg);
        std::fill_n(image.pixel(x, y), 4, static_cast<std::uint8_t>(round_int(255 * root)));
    });
    return image;
}

}  // namespace moonsite
