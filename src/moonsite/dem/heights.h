// From a raster's stored values to metres above the sphere, or for a mosaic to brightness.
#pragma once

#include <mutex>

#include "moonsite/core/raster.h"
#include "moonsite/dem/tiles.h"

namespace moonsite {

class Heights {
public:
    /// Finds the holes, scale and datum, and tries them on a sample of the pixels. Throws InputError, naming
    /// the option that settles it, if the file leaves one open or gives heights that the Moon cannot have.
    /// `tiles` must outlive this.
    explicit Heights(const Tiles& tiles);

    /// "band 2, metres = 0.5 x value"
    std::string description() const;

    /// Of the pixels seen so far.
    double lowest_m() const { return converted(encoding_.scale < 0 ? highest_ : lowest_); }
    double highest_m() const { return converted(encoding_.scale < 0 ? lowest_ : highest_); }

    /// The step to which they were rounded, or 0.
    double rounding_step_m() const { return rounding_step_m_; }

    /// Means of `factor` by `factor` pixels, less `datum_m`, and NaN where most have no data. The window
    /// counts such squares, and may reach outside the raster. Any thread may call it.
    Raster<float> read(const Window& window, int factor, double datum_m);

private:
    double converted(double stored) const;

    /// Makes the untagged holes NaN, and notes the range of the rest.
    void screen(std::span<double> stored);

    const Tiles* tiles_;
    std::mutex reading_;
    Encoding encoding_;
    std::vector<double> linear_light_;  ///< Of each code of an 8-bit picture in colour; otherwise empty.
    std::vector<double> untagged_no_data_;
    std::vector<double> untagged_in_sample_;
    std::vector<double> sample_;  ///< Of stored values.
    double rounding_step_m_ = 0;
    double lowest_ = std::numeric_limits<double>::infinity();  ///< As stored.
    double highest_ = -std::numeric_limits<double>::infinity();
};

}  // namespace moonsite
