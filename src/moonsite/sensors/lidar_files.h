// Lidar scans as PLY and NumPy files.
#pragma once

#include "moonsite/io/ownership.h"
#include "moonsite/io/shard.h"
#include "moonsite/sensors/lidar.h"

namespace moonsite {

/// Rows of `columns` rays, in the format that the extension names; a PLY holds only those that met something.
/// Throws InputError if it may not be replaced.
void save_scan(std::span<const LidarReturn> returns, int columns, const fs::path& file, Overwrite overwrite);

struct ScanReport {
    std::size_t written = 0;
    std::size_t kept = 0;  ///< Those that an earlier run had finished.
    std::vector<std::string> notices{};
};

/// A scan and its .json for each pose of the shard, on the terms of `render_sequence`.
ScanReport write_scans(const Site& site, const Terrain& terrain, const LidarConfig& lidar, const Poses& poses,
                       Shard shard, const fs::path& folder, Overwrite overwrite);

}  // namespace moonsite
