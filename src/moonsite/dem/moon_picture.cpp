#include "moonsite/dem/moon_picture.h"

#include "moonsite/config/dem_argument.h"
#include "moonsite/core/error.h"
#include "moonsite/terrain/globe/face.h"

namespace moonsite {
namespace {

/// The far side's highlands over Imbrium and Procellarum, which lie opposite; 1 if either has no data.
double highlands_over_maria(const Raster<float>& globe) {
    const int per_degree = globe.window().height / 180;
    const auto mean_east_of = [&](int longitude_deg) {
        const Window degrees{longitude_deg + 180, 10 + 90, 40, 30};  // from 10 to 40 north
        double sum = 0;
        double count = 0;
        for_each_texel(degrees, [&](int x, int y) {
            const float value = globe.at(x * per_degree, y * per_degree);
            if (std::isnan(value)) return;
            sum += value;
            ++count;
        });
        return sum / count;
    };
    const double ratio = mean_east_of(130) / mean_east_of(-50);
    return std::isfinite(ratio) ? ratio : 1;
}

}  // namespace

void check_near_side(const Raster<float>& globe, const DemConfig& mosaic) {
    if (highlands_over_maria(globe) > 0.8) return;
    throw InputError(
        "{} does not say where it starts, and has no maria in the middle. If its left edge is at 0 degrees, "
        "use {}",
        mosaic.file.string(), dem_argument(mosaic, "west_deg=0,east_deg=360,south_deg=-90,north_deg=90"));
}

bool undo_stretch(Raster<float>& globe, std::span<Raster<float>> octaves) {
    constexpr double most_natural_ratio = 2.5;
    const double ratio = highlands_over_maria(globe);
    if (ratio <= most_natural_ratio) return false;
    const auto exponent = static_cast<float>(-std::log(mare_albedo) / std::log(ratio));
    const auto soften = [&](Raster<float>& values) {
        for_each_texel(values.window(), [&](int x, int y) {
            float& value = values.at(x, y);
            value = value < 0 ? 0 : std::pow(value, exponent);
        });
    };
    soften(globe);
    std::ranges::for_each(octaves, soften);
    return true;
}

}  // namespace moonsite
