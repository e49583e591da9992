// Filling an uncompressed raster file, block by block, in a way that survives a kill.
#pragma once

#include "moonsite/core/progress.h"
#include "moonsite/export/raster/raster_plan.h"

namespace moonsite {

/// Where a file keeps its pixels.
struct BlockLayout {
    std::function<std::int64_t(ivec2)> offset;  ///< Of the north-west pixel of a block, by column and row.
    std::int64_t row_stride;                    ///< Bytes from a pixel to the one south of it.
};

/// Whether an earlier run has begun to fill `path`.
bool is_begun(const fs::path& path);

/// Writes the blocks of `plan`, keeping the hash of each in a journal beside the file. A block that matches
/// its hash is left as it is, so nothing depends on the order in which writes reached the disk. Returns how
/// many were.
std::size_t fill_blocks(const RasterPlan& plan, const fs::path& path, const BlockLayout& layout,
                        Progress& progress);

/// From the journal of a filled file: the hash of each whole block, row by row. Those of the blocks that the
/// window cuts are empty.
std::vector<std::string> whole_block_hashes(const RasterPlan& plan, const fs::path& path);

enum class FirstRow : std::uint8_t { north, south };

/// The same for a header followed by whole rows.
std::size_t fill_rows(const RasterPlan& plan, const fs::path& path, ByteView header, FirstRow first_row);

}  // namespace moonsite
