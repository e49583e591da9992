#pragma once

#include <map>

#include "moonsite/core/progress.h"
#include "moonsite/export/output.h"
#include "moonsite/export/raster/raster_plan.h"

namespace moonsite {

enum class TiffKind : std::uint8_t {
    tiled,            ///< Uncompressed.
    cloud_optimised,  ///< Deflated, with overviews.
};

struct TiffOptions {
    TiffKind kind;
    std::string recipe;
    bool durable =
        false;  ///< It is on the disk before it takes its name, so even a crash leaves it whole or absent.
};

/// What a GeoTIFF records of its making, in its metadata.
struct Stamp {
    std::string recipe;
    std::string build;
    std::string instructions;

    /// Of this program on this machine.
    static Stamp here(const std::string& recipe);
    bool operator==(const Stamp&) const = default;
};

/// Nothing if the file is absent, cut short or not ours.
std::optional<Stamp> read_stamp(const fs::path& path);

/// The metadata, by key, that says how much of the ground is measured.
std::map<std::string, std::string> ground_tags(const ExportTarget& target);

/// The disk space that writing needs.
double geotiff_bytes(const RasterPlan& plan, TiffKind kind);

/// Streams, and advances `progress` for each block. Returns how many blocks a killed run had left.
std::size_t export_geotiff(const RasterPlan& plan, const TiffOptions& options, const ExportTarget& target,
                           Progress& progress);

}  // namespace moonsite
