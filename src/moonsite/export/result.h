// What an export wrote, and the words for it.
#pragma once

#include <variant>

#include "moonsite/export/raster/mosaic.h"
#include "moonsite/export/request.h"
#include "moonsite/export/world/worlds.h"

namespace moonsite {

struct RasterResult {
    ExportLayer layer;
    ivec2 size;
    double pixel;  ///< In `crs_unit`.
    std::string crs_unit;
    GDALDataType type;
    std::size_t blocks;
    std::size_t resumed_blocks = 0;   ///< Those that a killed run had left.
    std::optional<GreyScale> grey{};  ///< Of a PNG or RAW.
    std::optional<ShardResult> shard{};
};

struct CatalogueResult {
    ExportLayer layer;
    std::size_t rows;
};

struct MeshResult {
    std::size_t triangles;
    std::size_t parts;
    double max_error_m;
    double texel_m;
    dvec3 origin;  ///< In the site's frame.
};

struct ExportResult {
    ExportTarget target;
    bool has_dems;
    std::variant<RasterResult, CatalogueResult, MeshResult, WorldResult> content;
};

/// A line or a few, with no final newline.
std::string describe(const ExportResult& result);
std::string describe(const MosaicReport& report);

}  // namespace moonsite
