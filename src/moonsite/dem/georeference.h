// Between places on the Moon and a raster's pixels.
#pragma once

#include <array>
#include <memory>
#include <span>

#include "moonsite/config/config.h"
#include "moonsite/core/grid.h"
#include "moonsite/dem/gdal.h"

namespace moonsite {

/// Pixel coordinates run from 0 at the raster's first corner to its size at the last. Not for use by several
/// threads at once.
class Georeference {
public:
    /// A raster that has a pixel size but no CRS is centred on `site`. Throws InputError if it is not placed,
    /// or not on the Moon.
    Georeference(GDALDataset& dataset, const DemConfig& dem, Place site = {});

    bool is_from_file() const { return placing_ == Placing::by_file; }
    bool is_on_site() const { return placing_ == Placing::on_site; }

    /// Whether it was moved by a pixel or so, to agree with its label's bounding coordinates.
    bool was_corrected() const { return was_corrected_; }

    const std::string& projection() const { return projection_; }
    ivec2 size() const { return size_; }
    Place centre() const;

    /// The shorter side of a pixel at the centre; north to south if columns are meridians.
    double pixel_m() const { return pixel_m_; }

    /// How many times longer than wide the pixels of a cylindrical raster are, at a row coordinate.
    double aspect_of_row(double row) const;

    /// For a row that lies beyond a pole of a raster that wraps: the row which is there, half a turn round.
    std::optional<int> row_over_pole(int row) const;

    /// Whether the columns go once round the Moon, so that column `size().x` is column 0 again.
    bool wraps() const { return std::abs(turn_px_ - size_.x) < 0.5; }

    bool is_cylindrical() const { return turn_px_ > 0; }

    /// Whether it goes round the Moon and covers most of it.
    bool is_global() const { return wraps() && size_.y * pixel_m_ >= 2 * moon_radius_m; }

    /// The pixels of another raster among these, if its map coordinates put it on the same lattice.
    std::optional<Window> window_of(const Georeference& other) const;
    bool has_crs_of(const Georeference& other) const { return crs_.IsSame(&other.crs_) != 0; }

    /// Makes this the georeference of a window of its own lattice.
    void extend_to(const Window& pixels);

    /// Of a point in the raster's own map coordinates; nothing if that is outside it.
    std::optional<dvec3> direction_at_map(dvec2 point) const;

    /// Not finite where the projection has no answer. Where longitudes repeat, columns are taken nearest
    /// `near_column`.
    std::vector<dvec2> pixels_of(std::span<const dvec3> directions, double near_column) const;
    std::vector<dvec3> directions_of(std::span<const dvec2> pixels) const;

private:
    using Affine = std::array<double, 6>;
    using Transformation = std::unique_ptr<OGRCoordinateTransformation>;

    enum class Placing : std::uint8_t { by_file, by_edges, on_site };

    void place_by_edges(const DemConfig& dem);
    void place_without_crs(const DemConfig& dem, bool has_transform, Place site);
    void start_transformations(const std::string& name);
    void shift_origin(dvec2 pixels);
    void measure();

    Placing placing_ = Placing::by_file;
    bool was_corrected_ = false;
    OGRSpatialReference crs_;
    ivec2 size_;
    double pixel_m_ = 0;
    double equator_row_ = 0;  ///< These two are set if rows are evenly spaced parallels.
    double rows_to_pole_ = 0;
    std::string projection_;
    Affine to_map_{};
    Affine to_pixel_{};
    Transformation project_;
    Transformation unproject_;
    double turn_px_ = 0;  ///< Columns in a full turn of longitude; 0 unless the projection is cylindrical.
};

}  // namespace moonsite
