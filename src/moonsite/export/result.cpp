#include "moonsite/export/result.h"

#include <fmt/ranges.h>

#include "moonsite/core/text.h"

namespace moonsite {
namespace {

/// "3 tiles (a, b, c)", naming the first few.
std::string some_of(const MosaicReport::TileNames& names) {
    constexpr std::size_t most = 3;
    return fmt::format("{} tile{} ({}{})", names.size(), names.size() == 1 ? "" : "s",
                       fmt::join(std::span(names).first(std::min(most, names.size())), ", "),
                       names.size() > most ? ", ..." : "");
}

std::string origin_note(const dvec3& origin) {
    if (origin == dvec3(0)) return "";
    return fmt::format("\nFor precision, its origin is {} m east, {} m north and {} m up from the site's",
                       origin.x, origin.y, origin.z);
}

std::string grey_text(ExportLayer layer, const GreyScale& grey) {
    std::string text = fmt::format("16 bits; {} = {:.10g} + {:.10g} * code", name_of(layer),
                                   grey.coding.offset, grey.coding.step);
    if (grey.unreal) {
        const auto& [scale, location_z] = *grey.unreal;
        text += fmt::format("\nIn Unreal: Scale {:.6f}, {:.6f}, {:.6f}; Location Z {:.3f}", scale.x, scale.y,
                            scale.z, location_z);
    }
    if (grey.unity) {
        const auto& [size, position_y] = *grey.unity;
        text += fmt::format(
            "\nIn Unity: Depth 16 bit, Byte Order Windows, Flip Vertically off; Terrain Size {:.8g}, {:.6f}, "
            "{:.8g}; Position Y {:.5f}",
            size.x, size.y, size.z, position_y);
    }
    return text;
}

std::string shard_text(const ShardResult& result) {
    return fmt::format("; shard {}/{}, {} tiles written and {} kept\n{}", result.shard.index,
                       result.shard.count, result.written, result.kept,
                       result.report
                           ? describe(*result.report)
                           : fmt::format("{} of {} tiles are still missing", result.absent, result.tiles));
}

std::string content_text(const RasterResult& raster) {
    std::string text =
        fmt::format("{}, {} x {} pixels of {:.7g} {}, {}", name_of(raster.layer), raster.size.x,
                    raster.size.y, raster.pixel, raster.crs_unit,
                    raster.grey ? grey_text(raster.layer, *raster.grey) : GDALGetDataTypeName(raster.type));
    if (raster.resumed_blocks > 0)
        text += fmt::format("; resumed after {} of {} blocks", raster.resumed_blocks, raster.blocks);
    return raster.shard ? text + shard_text(*raster.shard) : text;
}

std::string content_text(const CatalogueResult& catalogue) {
    return fmt::format("{} {}", catalogue.rows, name_of(catalogue.layer));
}

std::string content_text(const MeshResult& mesh) {
    return fmt::format("{} triangles in {} part{}, within {} of each texel of {}{}", mesh.triangles,
                       mesh.parts, mesh.parts == 1 ? "" : "s", format_length(mesh.max_error_m),
                       format_length(mesh.texel_m), origin_note(mesh.origin));
}

std::string dimming_note(const WorldSun& sun) {
    if (sun.uneclipsed == 0) return ", behind the Earth, so it gives no light";
    if (!sun.clears_skyline) return ", below the skyline, so it gives no light";
    return sun.uneclipsed < 1
               ? fmt::format(", and the Earth hides {:.0f} % of it", 100 * (1 - sun.uneclipsed))
               : "";
}

std::string content_text(const WorldResult& world) {
    return fmt::format(
        "{} x {} heights{}; at {} the Sun is at azimuth {:.1f}, elevation {:.1f}{}{}", world.heights.x,
        world.heights.y, world.rocks > 0 ? fmt::format(" and {} separate rocks", world.rocks) : "",
        format_utc(world.sun.time), azimuth_deg(world.sun.direction), elevation_deg(world.sun.direction),
        dimming_note(world.sun), origin_note(world.origin));
}

}  // namespace

std::string describe(const ExportResult& result) {
    const ExportTarget& target = result.target;
    std::string text =
        fmt::format("Wrote {}: {}", target.path.string(),
                    std::visit([](const auto& content) { return content_text(content); }, result.content));
    if (result.has_dems && target.horizon) {
        text += fmt::format("\nIts horizon is {}: round the site, the ground is {}", name_of(*target.horizon),
                            describe(target.ground));
    }
    return text;
}

std::string describe(const MosaicReport& report) {
    const auto maker = [](const auto& entry) {
        return fmt::format("from build {} on {}", entry.first.first, entry.first.second);
    };
    if (report.is_sound())
        return fmt::format("All {} tiles are there, {}", report.tiles, maker(*report.makers.begin()));

    constexpr std::array fault_names{"missing", "damaged", "from another raster or place", "edited"};
    std::string text;
    bool needs_force = false;
    for (const auto& [fault, names] : report.faults) {
        text += fmt::format("{}: {}\n", fault_names.at(static_cast<std::size_t>(fault)), some_of(names));
        needs_force = needs_force || fault != TileFault::missing;
    }
    for (const auto& entry : report.makers) {
        if (report.makers.size() > 1) text += fmt::format("{}: {}\n", maker(entry), some_of(entry.second));
    }
    return text +
           fmt::format("To mend the mosaic, run its shards again{}, with one build on one kind of processor",
                       needs_force ? " with --force" : "");
}

}  // namespace moonsite
