#include "moonsite/export/raster/mosaic.h"

#include <cpl_minixml.h>
#include <fmt/ranges.h>

#include <bit>

#include "moonsite/core/error.h"
#include "moonsite/core/text.h"
#include "moonsite/dem/gdal.h"

#include "moonsite/export/raster/reproject.h"
#include "moonsite/io/output_files.h"

namespace moonsite {
namespace {

constexpr std::size_t max_tiles = 1000000;
constexpr const char* vrt_name = "mosaic.vrt";

/// Enough tiles to share out, each large enough to keep many threads busy. It depends on the raster alone, so
/// that any shard of any count can mend a folder.
Tiling tiles_of(const Window& window) {
    const auto eighth = static_cast<unsigned>(std::sqrt(1.0 * window.width * window.height) / 8);
    return {window, static_cast<int>(std::clamp(std::bit_ceil(eighth), 256U, 4096U))};
}

/// A folder for each row, since file systems slow down in folders of many thousands.
std::string tile_name(ivec2 tile) {
    return fmt::format("r{0:04}/r{0:04}_c{1:04}.tif", tile.y, tile.x);
}

std::string vrt_text(const RasterPlan& plan, const ExportTarget& target) {
    const Tiling tiles = tiles_of(plan.window);
    std::string tags;
    for (const auto& [key, text] : ground_tags(target))
        tags += fmt::format(R"(<MDI key="{}">{}</MDI>)", key, text);
    const char* type = GDALGetDataTypeName(plan.type);
    std::string text =
        fmt::format(R"(<VRTDataset rasterXSize="{}" rasterYSize="{}">
  <!-- {} -->
  <SRS>{}</SRS>
  <GeoTransform>{}</GeoTransform>
  <Metadata><MDI key="MOONSITE_RECIPE">{}</MDI>{}</Metadata>
  <VRTRasterBand dataType="{}" band="1">
    <Description>{}</Description>
    <UnitType>{}</UnitType>
)",
                    plan.window.width, plan.window.height, signature, escape_html(wkt_of(*plan.crs)),
                    fmt::join(plan.transform, ", "), plan.recipe(), tags, type, plan.name, plan.unit);
    for (std::size_t n = 0; n < tiles.count(); ++n) {
        const ivec2 tile = tiles.nth(n);
        const Window part = tiles.texels(tile);
        // With its properties given, a missing tile is an error when it is read, and not silently zero.
        text += fmt::format(
            R"(    <SimpleSource><SourceFilename relativeToVRT="1">{0}</SourceFilename><SourceBand>1</SourceBand>)"
            R"(<SourceProperties RasterXSize="{1}" RasterYSize="{2}" DataType="{3}"/>)"
            R"(<SrcRect xOff="0" yOff="0" xSize="{1}" ySize="{2}"/>)"
            R"(<DstRect xOff="{4}" yOff="{5}" xSize="{1}" ySize="{2}"/></SimpleSource>)"
            "\n",
            tile_name(tile), part.width, part.height, type, tile.x * tiles.side, tile.y * tiles.side);
    }
    return text + "  </VRTRasterBand>\n</VRTDataset>\n";
}

/// What a folder's `mosaic.vrt` says that it should hold.
struct Mosaic {
    Tiling tiles;
    std::string recipe;

    std::string recipe_of(ivec2 tile) const { return recipe + " " + tile_name(tile); }
};

Mosaic read_mosaic(const fs::path& vrt) {
    // Only the head is parsed: the rest is a line for each tile.
    const MappedFile file(vrt);
    const std::string head =
        std::string(file.text().substr(0, file.text().find("<VRTRasterBand"))) + "</VRTDataset>";
    const CPLXMLTreeCloser root(CPLParseXMLString(head.c_str()));
    const auto value = [&](const char* path) { return root ? CPLGetXMLValue(root.get(), path, "") : ""; };
    const Window window{0, 0, std::atoi(value("rasterXSize")), std::atoi(value("rasterYSize"))};
    if (window.empty() || head.find(signature) == std::string::npos || tiles_of(window).count() > max_tiles)
        throw InputError("{} was not written by Moonsite, or is damaged", vrt.string());
    return {tiles_of(window), value("Metadata.MDI")};
}

/// Every shard would write the same bytes, so it does not matter which is first.
void claim_folder(const RasterPlan& plan, const ExportTarget& target) {
    const fs::path vrt = target.path / vrt_name;
    if (!fs::exists(vrt) || target.overwrite == Overwrite::any_file) {
        const std::string text = vrt_text(plan, target);
        OutputFiles({vrt}, Overwrite::any_file).write(vrt, {bytes_of(text)});
    }
    if (MappedFile(vrt).text().find(signature) == std::string_view::npos)
        require_replaceable(vrt, target.overwrite);
    if (read_mosaic(vrt).recipe != plan.recipe()) {
        throw InputError(
            "{} holds the tiles of another site, layer, window, resolution or type; write to another folder",
            target.path.string());
    }
}

std::size_t count_absent(const Tiling& tiles, const fs::path& folder) {
    std::size_t absent = 0;
    for (std::size_t n = 0; n < tiles.count(); ++n)
        absent += fs::exists(folder / tile_name(tiles.nth(n))) ? 0 : 1;
    return absent;
}

}  // namespace

ShardResult export_shard(const RasterPlan& plan, TiffKind kind, Shard shard, const ExportTarget& target) {
    const fs::path& folder = target.path;
    const Tiling tiles = tiles_of(plan.window);
    if (tiles.count() > max_tiles)
        throw InputError("that mosaic would have {} tiles, and the limit is a million", tiles.count());
    if (fs::exists(folder) && !fs::is_directory(folder))
        throw InputError("--shard writes into a folder, and {} is a file", folder.string());

    const std::size_t first = shard.first_of(tiles.count());
    const std::size_t end = shard.end_of(tiles.count());
    const Mosaic mosaic{tiles, plan.recipe()};
    std::vector<ivec2> wanted;
    double bytes = 0;
    std::size_t blocks = 0;
    for (std::size_t n = first; n < end; ++n) {
        const ivec2 tile = tiles.nth(n);
        const fs::path file = folder / tile_name(tile);
        if (read_stamp(file) == Stamp::here(mosaic.recipe_of(tile)) &&
            ownership_of(file) != Ownership::edited)
            continue;
        require_replaceable(file, target.overwrite);
        wanted.push_back(tile);
        bytes += geotiff_bytes(plan.cropped(tiles.texels(tile)), TiffKind::tiled);
        blocks += Tiling{tiles.texels(tile)}.count();
    }
    require_free_space(folder, bytes);
    // Ground that the site cannot give is refused here, before the folder is claimed for it.
    if (!wanted.empty()) plan.sample({tiles.texels(wanted[0]).x, tiles.texels(wanted[0]).y, 1, 1});
    claim_folder(plan, target);
    {
        Progress progress(plan.name, blocks);
        for (const ivec2 tile : wanted) {
            export_geotiff(plan.cropped(tiles.texels(tile)), {kind, mosaic.recipe_of(tile), true},
                           target.at(folder / tile_name(tile)), progress);
        }
    }
    ShardResult result{shard, wanted.size(), end - first - wanted.size(), tiles.count(),
                       count_absent(tiles, folder)};
    if (result.absent == 0) result.report = check_mosaic(folder);
    return result;
}

MosaicReport check_mosaic(const fs::path& folder) {
    start_gdal();
    const Mosaic mosaic = read_mosaic(folder / vrt_name);
    MosaicReport report{mosaic.tiles.count()};
    for (std::size_t n = 0; n < report.tiles; ++n) {
        const std::string name = tile_name(mosaic.tiles.nth(n));
        const std::optional<Stamp> stamp = read_stamp(folder / name);
        if (!stamp) {
            report.faults[fs::exists(folder / name) ? TileFault::damaged : TileFault::missing].push_back(
                name);
        } else if (stamp->recipe != mosaic.recipe_of(mosaic.tiles.nth(n))) {
            report.faults[TileFault::misplaced].push_back(name);
        } else if (ownership_of(folder / name) == Ownership::edited) {
            report.faults[TileFault::edited].push_back(name);
        } else {
            report.makers[{stamp->build, stamp->instructions}].push_back(name);
        }
    }
    return report;
}

}  // namespace moonsite
