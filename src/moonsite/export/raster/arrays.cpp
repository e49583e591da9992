#include "moonsite/export/raster/arrays.h"

#include "moonsite/core/error.h"
#include "moonsite/core/json.h"

#include "moonsite/export/raster/blocks.h"
#include "moonsite/export/raster/reproject.h"
#include "moonsite/io/npy.h"
#include "moonsite/io/png.h"

namespace moonsite {
namespace {

Json facts_of(const RasterPlan& plan, FirstRow first_row) {
    return {{"layer", plan.name},
            {"unit", plan.unit},
            {"columns", plan.window.width},
            {"rows", plan.window.height},
            {"first_row", first_row == FirstRow::north ? "top" : "bottom"},
            {"geotransform", plan.transform},
            {"crs", wkt_of(*plan.crs)}};
}

/// Unreal's unit is the centimetre, and a code stands for (code - 32768) / 128 times its z scale.
UnrealImport unreal_import(double spacing_m, Coding height) {
    return {100.0 * dvec3(spacing_m, spacing_m, 128 * height.step),
            100 * (height.offset + 32768 * height.step)};
}

/// Unity's RAW importer divides a code by 65536.
UnityImport unity_import(double side_m, Coding height) {
    return {{side_m, 65536 * height.step, side_m}, height.offset};
}

}  // namespace

Region engine_region(Engine engine, const Bounds& window, double resolution_m) {
    check_window(window);
    check_resolution(resolution_m);
    // The sizes that Epic's Landscape Technical Guide recommends, and those that Unity's terrain allows.
    const std::vector<int> sizes = engine == Engine::unreal
                                       ? std::vector{127, 253, 505, 1009, 2017, 4033, 8129}
                                       : std::vector{33, 65, 129, 257, 513, 1025, 2049, 4097};
    const Bounds square = squared(window);
    const double cells = square.size().x / resolution_m;
    if (cells > std::numbers::sqrt2 * sizes.back()) {
        throw InputError(
            "that is {:.0f} pixels across, and {} takes at most {}; coarsen --resolution, or give --engine "
            "none",
            cells, engine == Engine::unreal ? "Unreal" : "Unity", sizes.back());
    }
    const int size = std::ranges::min(sizes, {}, [&](int n) { return std::abs(std::log((n - 1) / cells)); });
    const double spacing_m = square.size().x / (size - 1);
    return region_of(square.grown(spacing_m / 2), spacing_m);
}

void write_coded_png(const RasterPlan& plan, Coding coding, const fs::path& scratch, const fs::path& path) {
    // The terrain comes in squares and a PNG in whole rows.
    fill_rows(plan.rescaled(GDT_UInt16, coding.offset, coding.step), scratch, {}, FirstRow::north);
    const RandomAccessFile codes(scratch);
    write_grey_png(path, plan.window.width, plan.window.height, [&](int y, std::span<std::uint16_t> row) {
        codes.read(std::int64_t{2} * y * plan.window.width,
                   {reinterpret_cast<std::uint8_t*>(row.data()), row.size_bytes()});
    });
}

GreyScale export_grey(const RasterPlan& plan, const GreyOptions& options, const ExportTarget& target) {
    const Window& window = plan.window;
    if (options.png && std::max(window.width, window.height) > max_image_side)
        throw InputError("that PNG would be {} x {}; the limit on a side is {}", window.width, window.height,
                         max_image_side);
    const FirstRow first_row =
        !options.png && options.engine == Engine::unity ? FirstRow::south : FirstRow::north;
    ExportOutput output(
        target, (options.png ? 4.0 : 2.0) * window.width * window.height,
        fmt::format("{} grey {} {}", plan.recipe(), options.png, static_cast<int>(first_row)));
    const Coding coding = Coding::spanning(options.most ? dvec2(0, *options.most) : plan.range());
    if (options.png) {
        write_coded_png(plan, coding, output.scratch(".codes"), output.path());
    } else {
        fill_rows(plan.rescaled(GDT_UInt16, coding.offset, coding.step), output.path(), {}, first_row);
    }

    Json facts = facts_of(plan, first_row);
    facts.update({{"offset", coding.offset}, {"step", coding.step}});
    GreyScale scale{coding};
    const Coding height{coding.offset - options.origin_height_m, coding.step};
    if (plan.unit == "m" && options.engine == Engine::unreal) {
        const UnrealImport& unreal = scale.unreal.emplace(unreal_import(plan.transform[1], height));
        facts["unreal"] = {{"scale", unreal.scale}, {"location_z", unreal.location_z}};
    }
    if (plan.unit == "m" && options.engine == Engine::unity) {
        const UnityImport& unity =
            scale.unity.emplace(unity_import(plan.transform[1] * (window.width - 1), height));
        facts["unity"] = {{"terrain_size", unity.terrain_size}, {"position_y", unity.position_y}};
    }
    output.commit_with_sidecar(facts);
    return scale;
}

std::size_t export_npy(const RasterPlan& plan, const ExportTarget& target) {
    ExportOutput output(target, plan.bytes(), plan.recipe() + "npy");
    const std::size_t kept =
        fill_rows(plan, output.path(),
                  bytes_of(npy_header(plan.type == GDT_Byte ? 'u' : 'f', plan.pixel_bytes(),
                                      {plan.window.height, plan.window.width})),
                  FirstRow::north);
    output.commit_with_sidecar(facts_of(plan, FirstRow::north));
    return kept;
}

}  // namespace moonsite
