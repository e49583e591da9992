// Rasters in formats that cannot say where they lie or what their numbers mean. A sidecar says it for them.
#pragma once

#include "moonsite/export/output.h"
#include "moonsite/export/raster/raster_plan.h"

namespace moonsite {

enum class Engine : std::uint8_t { none, unreal, unity };

/// The engine's size whose spacing is nearest `resolution_m`, with samples from corner to corner of the
/// square round `window`.
Region engine_region(Engine engine, const Bounds& window, double resolution_m);

/// Codes from 0 to 65535 stand for `offset + code * step`.
struct Coding {
    double offset;
    double step;

    static Coding spanning(dvec2 range) { return {range.x, std::max(range.y - range.x, 1e-3) / 65535}; }
};

/// Writes the codes of `plan` as a 16-bit grey PNG, by way of the file `scratch`.
void write_coded_png(const RasterPlan& plan, Coding coding, const fs::path& scratch, const fs::path& path);

struct GreyOptions {
    bool png;  ///< Otherwise bare little-endian numbers.
    Engine engine;
    std::optional<double> most;  ///< Of the layer.
    double origin_height_m;      ///< What an engine calls zero.
};

/// What to type into Unreal's importer, in its centimetres.
struct UnrealImport {
    dvec3 scale;
    double location_z;
};

/// The same for Unity, in metres.
struct UnityImport {
    dvec3 terrain_size;
    double position_y;
};

struct GreyScale {
    Coding coding;
    std::optional<UnrealImport> unreal{};  ///< Of heights, for that engine.
    std::optional<UnityImport> unity{};
};

GreyScale export_grey(const RasterPlan& plan, const GreyOptions& options, const ExportTarget& target);

/// Returns how many blocks a killed run had left.
std::size_t export_npy(const RasterPlan& plan, const ExportTarget& target);

}  // namespace moonsite
