// Toward a pole a cylindrical grid's pixels become slivers, finer east to west than north to south. Drawn as
// they are, they are streaks, and at the pole itself a fan of cliffs.
#pragma once

#include "moonsite/core/raster.h"
#include "moonsite/dem/georeference.h"

namespace moonsite {

/// Makes the pixels of a window as wide as they are long. Rows and columns count squares of `factor` pixels.
class RowFilter {
public:
    RowFilter(const Georeference& georeference, const Window& window, int factor);

    /// The columns that must be read on either side of the window.
    int margin() const { return margin_; }

    /// Averages along each row, and gives all meridians one height where they meet.
    void apply(Raster<float>& values) const;

private:
    int first_row_;
    std::vector<double> widths_;         ///< Of each row's filter, in columns.
    std::vector<int> rows_below_poles_;  ///< The pole lies between each of these and the row before.
    int turn_ = 0;
    int margin_ = 0;
};

}  // namespace moonsite
