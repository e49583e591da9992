// The part of a large raster that lies round a place: its pixels, the bytes that hold them, and a copy.
#pragma once

#include "moonsite/config/public_maps.h"
#include "moonsite/core/grid.h"
#include "moonsite/dem/gdal.h"
#include "moonsite/dem/sources/http.h"
#include "moonsite/io/files.h"

namespace moonsite {

/// Where the raster goes round the Moon, the columns may run past its edges. Nothing if it hardly reaches
/// there.
std::optional<Window> window_of(GDALDataset& dataset, const RemoteRaster& part);

/// One stretch of the data file that holds the window's rows, since archives are slow to answer many small
/// requests. Nothing if the format does not say.
std::optional<ByteRange> bytes_of_rows(GDALDataset& dataset, const Window& window);

enum class CopyResult : std::uint8_t { written, only_holes, unreadable };

/// Writes the window's stored values as a GeoTIFF with that scale to metres.
CopyResult copy_window(GDALDataset& dataset, const Window& window, double scale, const fs::path& file);

}  // namespace moonsite
