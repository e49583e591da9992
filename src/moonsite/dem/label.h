// What a PDS label says that GDAL does not pass on.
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
};

/// From the file itself if it is or begins with a PDS3 or PDS4 label, or from one beside it that names it.
/// Empty if there is none.
Label read_label(const std::filesystem::path& file);

/// Throws InputError if the label's bounding coordinates are not where its projection puts the raster.
void check_label(const Label& label, const Georeference& georeference, const std::string& name);

}  // namespace moonsite
