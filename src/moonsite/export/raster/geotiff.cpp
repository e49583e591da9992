#include "moonsite/export/raster/geotiff.h"

#include "moonsite/core/error.h"
#include "moonsite/core/interrupt.h"
#include "moonsite/core/parallel.h"
#include "moonsite/dem/gdal.h"

#include "moonsite/export/raster/blocks.h"
#include "moonsite/io/program.h"

namespace moonsite {
namespace {

constexpr int piece_side = Terrain::good_side;

/// Closes a new dataset, which is when GDAL learns of most failures.
void finish(GDALDatasetH dataset, const fs::path& path) {
    if (dataset != nullptr) GDALClose(dataset);
    if (dataset == nullptr || CPLGetLastErrorType() >= CE_Failure)
        throw MachineError("cannot write {}: {}", path.filename().string(), CPLGetLastErrorMsg());
    if (fs::exists(path.string() + ".aux.xml"))
        throw InputError("a GeoTIFF cannot record that CRS; write .npy, whose sidecar can");
}

GDALDatasetUniquePtr open_tiff(const fs::path& path) {
    const std::array<const char*, 2> drivers{"GTiff", nullptr};
    const std::array<const char*, 1> no_siblings{nullptr};
    return GDALDatasetUniquePtr(GDALDataset::Open(fs::absolute(path).c_str(), GDAL_OF_RASTER, drivers.data(),
                                                  nullptr, no_siblings.data()));
}

/// A block's "OFFSET" or "SIZE" in bytes; 0 if the file lacks it.
std::int64_t block_fact(GDALDataset& tiff, std::string_view fact, ivec2 block) {
    const std::string key = fmt::format("BLOCK_{}_{}_{}", fact, block.x, block.y);
    const char* value = tiff.GetRasterBand(1)->GetMetadataItem(key.c_str(), "TIFF");
    return value != nullptr ? CPLAtoGIntBig(value) : 0;
}

/// GDAL lays out every block as a hole in the file, which takes no time.
void create_empty(const RasterPlan& plan, const Stamp& stamp, const ExportTarget& target,
                  const fs::path& path) {
    const std::array<const char*, 4> options{"TILED=YES", "BLOCKXSIZE=256", "BLOCKYSIZE=256", nullptr};
    CPLErrorReset();
    // ExportOutput has checked the space, allowing for holes that are already filled.
    const CPLConfigOptionSetter unchecked("CHECK_DISK_FREE_SPACE", "NO", false);
    GDALDataset* tiff =
        GDALDataset::FromHandle(GDALCreate(GDALGetDriverByName("GTiff"), path.c_str(), plan.window.width,
                                           plan.window.height, 1, plan.type, options.data()));
    if (tiff != nullptr) {
        tiff->SetGeoTransform(std::array(plan.transform).data());
        tiff->SetSpatialRef(plan.crs.get());
        tiff->SetMetadataItem("TIFFTAG_SOFTWARE", signature);
        tiff->SetMetadataItem("MOONSITE_RECIPE", stamp.recipe.c_str());
        tiff->SetMetadataItem("MOONSITE_BUILD", stamp.build.c_str());
        tiff->SetMetadataItem("MOONSITE_INSTRUCTIONS", stamp.instructions.c_str());
        for (const auto& [key, text] : ground_tags(target)) tiff->SetMetadataItem(key.c_str(), text.c_str());
        tiff->GetRasterBand(1)->SetDescription(plan.name.c_str());
        tiff->GetRasterBand(1)->SetUnitType(plan.unit.c_str());
    }
    finish(tiff, path);
}

std::size_t fill_tiff(const RasterPlan& plan, const fs::path& path, Progress& progress) {
    const GDALDatasetUniquePtr tiff = open_tiff(path);
    const ivec2 blocks = Tiling{plan.window}.size();
    const std::int64_t row_bytes = std::int64_t{piece_side} * plan.pixel_bytes();
    const std::int64_t first = tiff ? block_fact(*tiff, "OFFSET", {0, 0}) : 0;
    const auto offset = [&](ivec2 block) {
        return first + (std::int64_t{block.y} * blocks.x + block.x) * piece_side * row_bytes;
    };
    if (first == 0 || block_fact(*tiff, "OFFSET", blocks - 1) != offset(blocks - 1))
        throw MachineError("cannot write {}: GDAL did not lay out its blocks in order",
                           path.filename().string());
    return fill_blocks(plan, path, {offset, row_bytes}, progress);
}

/// The blocks were hashed as they were made, and if they end the file, only its header is left to read.
Digest digest_of_tiled(const RasterPlan& plan, const fs::path& path) {
    const std::size_t block_bytes = std::size_t{piece_side} * piece_side * plan.pixel_bytes();
    const std::int64_t last = block_fact(*open_tiff(path), "OFFSET", Tiling{plan.window}.size() - 1);
    if (last + block_bytes != fs::file_size(path)) return digest_in_pieces(path, block_bytes);
    return digest_in_pieces(path, block_bytes, whole_block_hashes(plan, path));
}

void optimise_for_cloud(const fs::path& from, const fs::path& to, bool labels) {
    const std::string threads = fmt::format("NUM_THREADS={}", thread_count());
    const std::array<const char*, 7> options{"COMPRESS=DEFLATE",
                                             "LEVEL=1",
                                             "PREDICTOR=YES",
                                             "BIGTIFF=IF_SAFER",
                                             threads.c_str(),
                                             labels ? "RESAMPLING=NEAREST" : "RESAMPLING=AVERAGE",
                                             nullptr};
    struct Bar {
        Progress progress{"compressing", 100};
        int percent = 0;
    } bar;
    const auto report = [](double done, const char*, void* state) {
        auto* shown = static_cast<Bar*>(state);
        try {
            for (; shown->percent < floor_int(100 * done); ++shown->percent) shown->progress.advance();
        } catch (const Interrupted&) {
            return FALSE;  // GDAL must unwind itself.
        }
        return TRUE;
    };
    const GDALDatasetUniquePtr source = open_tiff(from);
    CPLErrorReset();
    finish(GDALCreateCopy(GDALGetDriverByName("COG"), to.c_str(), source.get(), TRUE, options.data(), report,
                          &bar),
           to);
}

}  // namespace

Stamp Stamp::here(const std::string& recipe) {
    return {recipe, build_id(), instruction_set()};
}

std::optional<Stamp> read_stamp(const fs::path& path) {
    const GDALDatasetUniquePtr tiff = open_tiff(path);
    if (!tiff || tiff->GetMetadataItem("MOONSITE_RECIPE") == nullptr) return std::nullopt;
    ivec2 block;
    tiff->GetRasterBand(1)->GetBlockSize(&block.x, &block.y);
    const ivec2 last = (ivec2(tiff->GetRasterXSize(), tiff->GetRasterYSize()) - 1) / block;
    const std::int64_t end = block_fact(*tiff, "OFFSET", last) + block_fact(*tiff, "SIZE", last);
    if (end == 0 || std::cmp_less(fs::file_size(path), end)) return std::nullopt;
    const auto item = [&](const char* key) { return CSLFetchNameValueDef(tiff->GetMetadata(), key, ""); };
    return Stamp{item("MOONSITE_RECIPE"), item("MOONSITE_BUILD"), item("MOONSITE_INSTRUCTIONS")};
}

std::map<std::string, std::string> ground_tags(const ExportTarget& target) {
    std::map<std::string, std::string> tags{{"MOONSITE_GROUND", describe(target.ground)}};
    if (target.horizon) tags["MOONSITE_HORIZON"] = name_of(*target.horizon);
    return tags;
}

double geotiff_bytes(const RasterPlan& plan, TiffKind kind) {
    const double tiled =
        static_cast<double>(Tiling{plan.window}.count()) * piece_side * piece_side * plan.pixel_bytes();
    return kind == TiffKind::tiled ? tiled : 2.7 * tiled;  // itself, the copy, and its overviews twice
}

std::size_t export_geotiff(const RasterPlan& plan, const TiffOptions& options, const ExportTarget& target,
                           Progress& progress) {
    const bool cloud = options.kind == TiffKind::cloud_optimised;
    ExportOutput output(target, geotiff_bytes(plan, options.kind), options.recipe + (cloud ? "cog" : "tiff"));
    const fs::path tiled = cloud ? output.scratch(".tiled") : output.path();
    if (!is_begun(tiled)) create_empty(plan, Stamp::here(options.recipe), target, tiled);
    const std::size_t kept = fill_tiff(plan, tiled, progress);
    if (cloud) optimise_for_cloud(tiled, output.path(), plan.type == GDT_Byte);
    if (options.durable) RandomAccessFile(output.path()).sync();
    output.commit(cloud ? std::nullopt : std::optional(digest_of_tiled(plan, tiled)));
    return kept;
}

}  // namespace moonsite
