// What the user asks of export-terrain, and whether it makes sense.
#pragma once

#include <optional>

#include "moonsite/export/mesh/mesh_model.h"
#include "moonsite/export/raster/arrays.h"

namespace moonsite {

enum class ExportLayer : std::uint8_t {
    height,
    slope,
    albedo,
    rock_mask,
    provenance,
    illumination,
    craters,
    rocks
};

enum class ExportFormat : std::uint8_t {
    geotiff,
    cog,
    png,
    raw,
    npy,
    csv,
    gpkg,
    diam,
    glb,
    obj,
    stl,
    ply,
    gazebo,
    mujoco
};

/// export-terrain's options, by the same names. Empty means not given.
struct ExportRequest {
    ExportLayer layer = ExportLayer::height;
    std::optional<ExportFormat> format;
    std::optional<Bounds> window;
    std::optional<double> resolution_m;
    std::optional<double> min_diameter_m;
    std::optional<double> max_error_m;
    std::optional<double> normal_map_m;
    std::optional<GDALDataType> type;
    std::string crs;
    std::string like;
    std::optional<Engine> engine;
    std::optional<RockStyle> rocks;
    std::optional<bool> props;
    std::string time;
    std::optional<Horizon>
        horizon;  ///< The least that illumination may rest on. Measured, if the site has a DEM.
    bool relative_paths = false;
    std::string shard;
    std::string out;
    Overwrite overwrite = Overwrite::only_ours;
};

/// The words of an option, in the order of its help.
template <class Choice>
using Choices = std::vector<std::pair<std::string, Choice>>;

const Choices<ExportLayer>& export_layers();
const Choices<ExportFormat>& export_formats();

const std::string& name_of(ExportLayer layer);
const std::string& name_of(ExportFormat format);

/// A request that has been checked.
struct Destination {
    ExportFormat format;
    fs::path path;                      ///< A folder, for shards.
    std::vector<std::string> suffixes;  ///< Of the files that always go beside it.
};

/// Throws InputError for a format that cannot hold the layer, or an option that would have no effect.
Destination destination_of(const ExportRequest& request);

}  // namespace moonsite
