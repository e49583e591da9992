// From a raster's stored values to metres above the sphere.
#pragma once

#include "moonsite/config/config.h"
#include "moonsite/core/raster.h"
#include "moonsite/dem/georeference.h"

namespace moonsite {

class Heights {
public:
    /// Finds the band, scale, unit and datum, and tries them on a sample of the pixels. Throws InputError,
    /// naming the option that settles it, if the file leaves one open or gives heights that the Moon cannot
    /// have.
    Heights(GDALDataset& dataset, const DemConfig& dem, const Georeference& georeference);

    /// "band 2, height = 0.5 x value"
    std::string description() const;

    /// Of the pixels seen so far.
    double lowest_m() const { return lowest_m_; }
    double highest_m() const { return highest_m_; }

    /// Means of `factor` by `factor` pixels, less `datum_m`, and NaN where most have no data. The window
    /// counts such squares, and may reach outside the raster.
    Raster<float> read(const Window& window, int factor, double datum_m);

private:
    /// NaN for no data.
    void read_row(int row, int first_column, std::span<double> values);
    bool is_data(double value) const;
    void note_range(std::span<const double> heights);
    void check_relief(std::span<const double> sample, double spacing_m, double extent_m) const;

    std::string name_;
    GDALRasterBand* band_;
    bool wraps_;
    std::optional<double> no_data_;
    double least_value_;  ///< Below this lie the special pixels of ISIS and PDS.
    double scale_ = 1;
    double offset_m_ = 0;
    double lowest_m_ = std::numeric_limits<double>::infinity();
    double highest_m_ = -std::numeric_limits<double>::infinity();
};

}  // namespace moonsite
