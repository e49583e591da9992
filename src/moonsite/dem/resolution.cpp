#include "moonsite/dem/resolution.h"

namespace moonsite {
namespace {

/// The median change of slope from one lag to the next; 0 if too little of the raster can tell.
double bend(const Raster<float>& h, int lag, double texel_m) {
    const Window inner = h.window().grown(-lag);
    const int stride =
        std::max(round_int(std::sqrt(std::max(inner.width, 0) / 200.0 * std::max(inner.height, 0) / 200)), 1);
    std::vector<float> bends;
    for (int y = inner.y; y < inner.y_end(); y += stride) {
        for (int x = inner.x; x < inner.x_end(); x += stride) {
            for (const float sum :
                 {h.at(x - lag, y) + h.at(x + lag, y), h.at(x, y - lag) + h.at(x, y + lag)}) {
                if (!std::isnan(sum + h.at(x, y))) bends.push_back(std::abs(sum - 2 * h.at(x, y)));
            }
        }
    }
    if (bends.size() < 100) return 0;
    const auto middle = bends.begin() + std::ssize(bends) / 2;
    std::ranges::nth_element(bends, middle);
    return *middle / (lag * texel_m);
}

}  // namespace

double true_resolution_m(const Raster<float>& heights, double texel_m, double pixel_m) {
    // Ground that bends as much as a mare lacks nothing, however much rougher it is at longer lags.
    constexpr double mare_bend = 0.03;
    const auto bend_at = [&](int pixels) {
        return bend(heights, std::max(round_int(pixels * pixel_m / texel_m), 1), texel_m);
    };
    int pixels = 1;
    while (pixels < 16 &&
           bend_at(pixels) < 0.7 * std::min(std::max(bend_at(2 * pixels), bend_at(4 * pixels)), mare_bend))
        pixels *= 2;
    return pixels * pixel_m;
}

}  // namespace moonsite
