#include "moonsite/terrain/dem_scale.h"

namespace moonsite {

std::optional<double> relative_scale(const StoredDem& fine, const StoredDem& coarse) {
    // An octave that both resolve fully.
    const int octave = std::max(fine.resolved_octave(), coarse.resolved_octave()) + 1;
    if (!fine.has_octave(octave) || !coarse.has_octave(octave)) return std::nullopt;
    double count = 0;
    double products = 0;
    dvec2 sums(0);
    dvec2 squares(0);
    for_each_texel(fine.stored_window(octave), [&](int x, int y) {
        const dvec2 pair(fine.height(octave, x, y), coarse.height(octave, x, y));
        if (std::isnan(pair.x + pair.y)) return;
        ++count;
        sums += pair;
        squares += pair * pair;
        products += pair.x * pair.y;
    });
    if (count < 9) return std::nullopt;
    const dvec2 variances = squares - sums * sums / count;
    const double correlation = (products - sums.x * sums.y / count) / std::sqrt(variances.x * variances.y);
    return correlation > 0.9 ? std::optional(std::sqrt(variances.x / variances.y)) : std::nullopt;
}

}  // namespace moonsite
