#include "moonsite/dem/resolution.h"

#include <map>

#include "moonsite/terrain/dem_roughness.h"

namespace moonsite {

double true_resolution_m(const Raster<float>& heights, double texel_m, double pixel_m) {
    constexpr int most_pixels = 16;
    constexpr double least_share = 0.7;  // of the bend at longer lags
    std::map<int, double> bends;
    const auto bend_at = [&](int pixels) {
        const auto [known, is_new] = bends.try_emplace(pixels);
        if (is_new)
            known->second = median_bend(heights, std::max(round_int(pixels * pixel_m / texel_m), 1), texel_m);
        return known->second;
    };
    // Ground that bends as much as a mare lacks nothing, however much rougher it is at longer lags.
    const auto is_smoothed_at = [&](int pixels) {
        return bend_at(pixels) <
               least_share * std::min(std::max(bend_at(2 * pixels), bend_at(4 * pixels)), mare_bend);
    };
    int pixels = 1;
    while (pixels < most_pixels && is_smoothed_at(pixels)) pixels *= 2;
    return pixels * pixel_m;
}

}  // namespace moonsite
