// The catalogue of public DEMs and albedo mosaics, data/public_maps.yaml.
#pragma once

#include <string>
#include <vector>

#include "moonsite/geo/frame.h"

namespace moonsite {

/// A raster on the web, or the part of it round a place.
struct RemoteRaster {
    std::string address;
    Place centre{};
    double reach_m = 0;  ///< Half the side of the part; 0 for the whole file, as it is.
    double scale = 1;    ///< Of a part: metres per stored unit.
};

/// The best DEMs for a place, coarsest first, each reaching `margin_m` further than usual.
std::vector<RemoteRaster> public_dems_for(Place place, double margin_m);

RemoteRaster public_albedo();

/// Where a mirror holds an address: under its host's name, as `wget --mirror` leaves it.
std::string mirrored(const std::string& address, std::string_view mirror);

/// For a message, as "SLDEM2015 (59 m)": the coarsest public DEM that covers the ground within `radius_m` of
/// a place with pixels of `pixel_m` or finer, or else the finest that covers it.
std::string public_dem_for(Place place, double radius_m, double pixel_m);

}  // namespace moonsite
