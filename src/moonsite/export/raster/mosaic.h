// A raster as a folder of tiles, which any number of processes fill without talking to each other.
#pragma once

#include "moonsite/export/raster/geotiff.h"
#include "moonsite/io/shard.h"

namespace moonsite {

enum class TileFault : std::uint8_t {
    missing,
    damaged,    ///< Cut short, or not a GeoTIFF of ours.
    misplaced,  ///< From another raster, or another place in this one.
    edited,
};

struct MosaicReport {
    using TileNames = std::vector<std::string>;

    std::size_t tiles = 0;
    std::map<TileFault, TileNames> faults{};
    std::map<std::pair<std::string, std::string>, TileNames>
        makers{};  ///< Of the rest: build and instruction set.

    bool is_sound() const { return faults.empty() && makers.size() == 1; }
};

/// Throws InputError if the folder holds no mosaic.
MosaicReport check_mosaic(const fs::path& folder);

struct ShardResult {
    Shard shard;
    std::size_t written;
    std::size_t kept;
    std::size_t tiles;                     ///< Of the whole mosaic.
    std::size_t absent;                    ///< Of those, when this shard ended.
    std::optional<MosaicReport> report{};  ///< If none was.
};

/// Writes `mosaic.vrt` into the target, a folder, and those of the shard's tiles that this build has not
/// already written with this instruction set.
ShardResult export_shard(const RasterPlan& plan, TiffKind kind, Shard shard, const ExportTarget& target);

}  // namespace moonsite
