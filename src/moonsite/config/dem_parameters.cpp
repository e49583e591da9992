#include "moonsite/config/parameters.h"

namespace moonsite {

const std::vector<DemOption>& dem_options() {
    // clang-format off
    static const std::vector<DemOption> options{
        {"band", &DemConfig::band, {1, 1000},
         "The band that holds height, from 1."},
        {"scale", &DemConfig::scale, {1e-9, 1e9},
         "Metres per stored unit, in place of the file's own scale, offset and unit."},
        {"offset_m", &DemConfig::offset_m, {-1e7, 1e7},
         "Added to the scaled values, in place of the file's own offset."},
        {"no_data", &DemConfig::no_data, {-1e30, 1e30},
         "A stored value that marks a missing pixel, besides any that the file names. With it, 0 is never taken for one."},
        {"west_deg", &DemConfig::west_deg, {-360, 360},
         "With the next three, the outer edges of a latitude and longitude grid whose first row is northmost, "
         "in place of the file's own georeferencing."},
        {"east_deg", &DemConfig::east_deg, {-360, 360}, ""},
        {"south_deg", &DemConfig::south_deg, {-90, 90}, ""},
        {"north_deg", &DemConfig::north_deg, {-90, 90}, ""},
        {"pixel_m", &DemConfig::pixel_m, {0.001, 1e5},
         "Pixel size of a raster that has no CRS, which is then centred on the site. The first row is northmost, "
         "or southmost in a `.npy` array that Moonsite did not export."},
        {"detail_below_m", &DemConfig::detail_below_m, {0, 1e5},
         "Where statistical detail starts; by default the DEM's true resolution, measured from it. 0, or anything "
         "less than its pixel, forbids any change at the pixel's size."},
    };
    // clang-format on
    return options;
}

}  // namespace moonsite
