// A raster that has yet to be computed: where its pixels lie, and how to get any of them.
#pragma once

#include <gdal.h>

#include "moonsite/export/raster/layers.h"
#include "moonsite/export/region.h"

class OGRSpatialReference;

namespace moonsite {

/// A window cut into squares from its north-west corner, as image files are.
struct Tiling {
    Window window;
    int side = Terrain::good_side;

    ivec2 size() const { return {ceil_div(window.width, side), ceil_div(window.height, side)}; }
    std::size_t count() const { return static_cast<std::size_t>(size().x) * size().y; }

    /// The column and row of the nth, going down one strip at a time, whose width keeps the terrain's blocks
    /// in their cache. Each row is taken in leaps, since threads on neighbouring tiles would wait for the
    /// same blocks.
    ivec2 nth(std::size_t n) const {
        constexpr std::size_t strip = 16;
        const std::size_t first = n / (strip * size().y) * strip;
        const std::size_t width = std::min(strip, size().x - first);
        n -= first * size().y;
        constexpr std::size_t leap = 23;  // a prime above any width, so it lands on every column
        return {first + n * leap % width, n / width};
    }

    Window texels(ivec2 tile) const {
        return window.clipped({window.x + tile.x * side, window.y_end() - (tile.y + 1) * side, side, side});
    }
};

struct RasterPlan {
    std::string name;
    std::string unit;
    GDALDataType type;
    Window window;                    ///< Its last row is the file's first.
    std::array<double, 6> transform;  ///< GDAL's, from the file's pixels.
    std::shared_ptr<const OGRSpatialReference> crs;
    std::function<Raster<double>(const Window&)> sample;
    Bounds area;           ///< Round its pixels, on the site's map.
    double pixel_m;        ///< On the ground.
    std::string origin{};  ///< Tells apart the sites and settings that give different values.

    int pixel_bytes() const { return GDALGetDataTypeSizeBytes(type); }
    double bytes() const { return 1.0 * window.width * window.height * pixel_bytes(); }

    std::string crs_unit() const;

    /// A hash that two plans share only if they ask for the same pixels.
    std::string recipe() const;

    RasterPlan cropped(const Window& part) const;

    /// Of `(value - offset) / step`.
    RasterPlan rescaled(GDALDataType new_type, double offset, double step) const;

    /// The lowest and highest value, by computing them all.
    dvec2 range() const;
};

/// Float32, unless its rounding at the site's height would tilt a pixel by more than 0.3 degrees; or bytes
/// for labels.
GDALDataType fitting_type(const SiteFrame& frame, const RasterLayer& layer, double pixel_m);

/// In the site's own CRS.
RasterPlan plan_raster(const SiteFrame& frame, const RasterLayer& layer, const Region& region);

}  // namespace moonsite
