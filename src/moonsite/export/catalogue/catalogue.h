// Craters and rocks as files: the site's columns, then latitude and longitude.
#pragma once

#include "moonsite/export/output.h"
#include "moonsite/export/region.h"

namespace moonsite {

/// Each streams, and returns the number of rows. More than 50 million are refused before any is written.
std::size_t export_csv(const Terrain& terrain, const Selection& selection, const ExportTarget& target);
std::size_t export_geopackage(const Terrain& terrain, const Selection& selection, const ExportTarget& target);

/// For craterstats.
std::size_t export_diam(const Terrain& terrain, const Selection& selection, const ExportTarget& target);

}  // namespace moonsite
