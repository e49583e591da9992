// A raster as a folder of tiles, which any number of processes fill without talking to each other.
#pragma once

#include "moonsite/export/raster/geotiff.h"

namespace moonsite {

/// Number `index`, from 1, of `count` equal runs of tiles.
struct Shard {
    int index;
    int count;
};

/// From "K/N". Throws InputError.
Shard parse_shard(std::string_view text);

/// Writes `mosaic.vrt`, and those of the shard's tiles that this build has not already written with this
/// instruction set. Returns a summary.
std::string export_shard(const RasterPlan& plan, TiffKind kind, Shard shard, const fs::path& folder);

struct MosaicReport {
    bool sound;  ///< Every tile is there, whole, of this raster, and from one build and instruction set.
    std::string text;
};

/// Throws InputError if the folder holds no mosaic.
MosaicReport check_mosaic(const fs::path& folder);

}  // namespace moonsite
