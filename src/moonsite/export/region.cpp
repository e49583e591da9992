#include "moonsite/export/region.h"

#include "moonsite/config/config.h"
#include "moonsite/core/error.h"

namespace moonsite {

void check_window(const Bounds& window) {
    if (!(window.size().x > 0) || !(window.size().y > 0))
        throw InputError("--window X0,Y0,X1,Y1 needs X0 < X1 and Y0 < Y1");
    if (!Bounds::around({0, 0}, max_reach_m).contains(window)) {
        throw InputError("--window reaches beyond the limit of {} km from the site", max_reach_m / 1000);
    }
}

void check_resolution(double resolution_m) {
    if (!(resolution_m >= 0.001) || resolution_m > 32768)
        throw InputError("--resolution must be from 0.001 to 32768 m, not {}", resolution_m);
}

Region region_of(const Bounds& window, double resolution_m) {
    check_window(window);
    check_resolution(resolution_m);

    // Rounding the phase discards the noise of decimal corners, which differs from one window to the next.
    constexpr double phases = 65536;
    const dvec2 corner = glm::round(window.min / resolution_m * phases) / phases;
    const dvec2 first = glm::floor(corner);
    const dvec2 size = glm::max(glm::ceil(window.size() / resolution_m - 1 / phases), 1.0);
    return {{resolution_m, corner - first},
            {static_cast<int>(first.x), static_cast<int>(first.y), static_cast<int>(size.x),
             static_cast<int>(size.y)}};
}

bool needs_float64(const SiteFrame& frame, double pixel_m) {
    const double rounding_m = std::abs(frame.origin_height_m()) * std::numeric_limits<float>::epsilon();
    return rounding_m > std::tan(radians(0.3)) * pixel_m;
}

double expected_rows(const Config& config, const Selection& selection) {
    check_window(selection.window);
    const double rows =
        expected_per_m2(config, selection.kind, selection.min_diameter_m) * selection.window.area();
    if (rows > 50e6) {
        throw InputError(
            "that catalogue would have about {:.0f} million rows, and the limit is 50 million; raise "
            "--min-diameter or shrink --window",
            rows / 1e6);
    }
    return rows;
}

Bounds squared(const Bounds& window) {
    return Bounds::around(window.centre(), std::max(window.size().x, window.size().y) / 2);
}

}  // namespace moonsite
