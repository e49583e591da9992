// What a PDS or ISIS label says that GDAL does not pass on.
#pragma once

#include <optional>

#include "moonsite/dem/georeference.h"

namespace moonsite {

struct Label {
    std::optional<double> scale;
    std::optional<double> offset;
    std::string unit;
    std::optional<double> west_deg;
    std::optional<double> east_deg;
    std::optional<double> south_deg;
    std::optional<double> north_deg;
    std::vector<double> no_data;
    bool is_isis = false;

    /// The projection's central meridian, east-positive, if the label counts longitudes westward. GDAL takes
    /// the number as it stands.
    std::optional<double> corrected_meridian_deg;
};

/// From the file itself if it is or begins with a PDS3, PDS4 or ISIS label, or from one beside it that names
/// it. Empty if there is none.
Label read_label(const std::filesystem::path& file);

/// Throws InputError if the label's bounding coordinates are not where its projection puts the raster.
void check_label(const Label& label, const Georeference& georeference, const DemConfig& dem);

/// Writers disagree on whether projection offsets count from 0 or 1, and from a pixel's corner or centre. If
/// the bounding coordinates fit the raster exactly but for such a slip, this is where in it their centre
/// lies, less its own centre; otherwise 0.
dvec2 label_slip_px(const Label& label, const Georeference& georeference);

}  // namespace moonsite
