// One file's pixels as they are stored, and what the file says of them.
#pragma once

#include "moonsite/config/dem_config.h"
#include "moonsite/dem/gdal.h"

namespace moonsite {

/// How stored values become metres.
struct Encoding {
    GDALDataType type = GDT_Unknown;
    double scale = 1;
    double offset_m = 0;

    bool is_declared() const { return scale != 1 || offset_m != 0; }
    bool operator==(const Encoding&) const = default;
};

class SourceBand {
public:
    /// Finds the band of heights, or of brightness. Throws InputError if the file leaves that open, or says
    /// that it holds something else. `dataset` must outlive this.
    SourceBand(GDALDataset& dataset, const DemConfig& dem);

    int number() const { return band_->GetBand(); }
    ivec2 size() const { return {band_->GetXSize(), band_->GetYSize()}; }
    const Encoding& encoding() const { return encoding_; }

    /// Whether it is one of the red, green and blue of a picture, whose values follow the sRGB curve.
    bool is_colour() const { return band_->GetColorInterpretation() == GCI_GreenBand; }

    /// Part of a row, which must lie in the raster. It is NaN where the file marks a pixel as missing.
    void read(int row, int first_column, std::span<double> values) const;

private:
    std::string name_;
    GDALRasterBand* band_;
    Encoding encoding_;
    std::vector<double> no_data_;

    // Beyond these lie the special pixels of ISIS and PDS.
    double least_value_ = -1e30;
    double most_value_ = 1e30;
};

}  // namespace moonsite
