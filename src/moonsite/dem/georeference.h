// Between places on the Moon and a raster's pixels.
#pragma once

#include <array>
#include <memory>
#include <span>

#include "moonsite/config/config.h"
#include "moonsite/dem/gdal.h"

namespace moonsite {

/// Pixel coordinates run from 0 at the raster's first corner to its size at the last. Not for use by several
/// threads.
class Georeference {
public:
    /// Throws InputError if the raster is not placed, or not on the Moon.
    Georeference(GDALDataset& dataset, const DemConfig& dem);

    const std::string& projection() const { return projection_; }
    ivec2 size() const { return size_; }
    Place centre() const;

    /// The shorter side of a pixel at the centre; north to south if columns are meridians.
    double pixel_m() const;

    /// The same, or less where meridians have crowded together toward a pole.
    double narrowest_at_m(Place place) const;

    /// Whether the columns go once round the Moon, so that column `size().x` is column 0 again.
    bool wraps() const { return std::abs(turn_px_ - size_.x) < 0.5; }

    bool is_cylindrical() const { return turn_px_ > 0; }

    /// Of a point in the raster's own map coordinates; nothing if that is outside it.
    std::optional<dvec3> direction_at_map(dvec2 point) const;

    /// Not finite where the projection has no answer. Where longitudes repeat, columns are taken nearest
    /// `near_column`.
    std::vector<dvec2> pixels_of(std::span<const dvec3> directions, double near_column) const;
    std::vector<dvec3> directions_of(std::span<const dvec2> pixels) const;

private:
    using Affine = std::array<double, 6>;
    using Transformation = std::unique_ptr<OGRCoordinateTransformation>;

    ivec2 size_;
    std::string projection_;
    Affine to_map_{};
    Affine to_pixel_{};
    Transformation project_;
    Transformation unproject_;
    double turn_px_ = 0;  ///< Columns in a full turn of longitude; 0 unless the projection is cylindrical.
};

}  // namespace moonsite
