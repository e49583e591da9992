// Craters, basins and maria over the whole Moon.
#pragma once

#include "moonsite/core/raster.h"
#include "moonsite/terrain/globe/face.h"

namespace moonsite {

/// A latitude and longitude lattice, from the south pole and 180 degrees west.
class Graticule {
public:
    explicit Graticule(int rows);

    Window window() const { return {0, 0, 2 * rows_, rows_}; }
    double step() const { return pi / rows_; }  ///< Radians.
    double cos_latitude(int y) const { return parallels_[y].x; }
    dvec3 direction(int x, int y) const { return {meridians_[x] * parallels_[y].x, parallels_[y].y}; }

    /// Whole numbers at texel centres.
    dvec2 index(const dvec3& direction) const;

    std::vector<dvec3> directions_of_row(int y) const;

    /// Round the back, and clamped at the poles.
    float at(const Raster<float>& map, int x, int y) const {
        return map.at(wrapped(x), std::clamp(y, 0, rows_ - 1));
    }
    double at(const Raster<float>& map, dvec2 index) const;

    /// A map of this lattice on one with twice the rows.
    Raster<float> doubled(const Raster<float>& map) const;

    /// Calls `visit(x, y, chord)` for the texels of `rows` within `reach` radians of a direction.
    template <class Visit>
    void for_each_near(const dvec3& centre, double reach, const Window& rows, Visit visit) const {
        const dvec2 middle = index(centre);
        const double cos_reach = std::cos(reach);
        const double off_axis = glm::length(dvec2(centre));
        const int last = std::min(ceil_int(middle.y + reach / step()), rows.y_end());
        for (int y = std::max(ceil_int(middle.y - reach / step()), rows.y); y < last; ++y) {
            const double cosine = (cos_reach - centre.z * parallels_[y].y) / (off_axis * parallels_[y].x);
            const double half = std::acos(std::clamp(cosine, -1.0, 1.0)) / step();
            const int first = ceil_int(middle.x - half);
            for (int i = first; i < std::min(ceil_int(middle.x + half), first + 2 * rows_); ++i) {
                const int x = wrapped(i);
                visit(x, y, glm::distance(direction(x, y), centre));
            }
        }
    }

private:
    int wrapped(int x) const { return x + (x < 0 ? 2 * rows_ : 0) - (x >= 2 * rows_ ? 2 * rows_ : 0); }
    int rows_;
    std::vector<dvec2> meridians_;  ///< Cosine and sine.
    std::vector<dvec2> parallels_;
};

Raster<float> rolling_relief(const Config& config, const Graticule& lattice);

struct GlobeFeatures {
    Raster<float> heights_m;
    Raster<float> albedo;  ///< Relative to the highlands'.
};

/// The maria and the named craters lie where the Moon's do. The other craters, and the relief beneath, come
/// from the seed. A global DEM has the Moon's own, so without `with_craters` there is none.
GlobeFeatures globe_features(const Config& config, const Graticule& lattice, bool with_craters = true);

}  // namespace moonsite
