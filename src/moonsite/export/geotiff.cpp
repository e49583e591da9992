#include "moonsite/export/geotiff.h"

#include <array>

#include "moonsite/core/error.h"
#include "moonsite/core/parallel.h"
#include "moonsite/core/progress.h"
#include "moonsite/core/staging.h"
#include "moonsite/dem/gdal.h"

namespace moonsite {
namespace {

constexpr int side = Terrain::good_side;

GDALDataType pixel_type(const Terrain& terrain, const RasterLayer& layer, const Grid& grid,
                        Precision precision) {
    if (layer.whole_numbers) return GDT_Byte;
    const double rounding_m =
        std::abs(terrain.frame().origin_height_m()) * std::numeric_limits<float>::epsilon();
    const bool coarse = layer.unit == "m" && rounding_m > std::tan(radians(0.3)) * grid.texel_m;
    return precision == Precision::float64 || (precision == Precision::automatic && coarse) ? GDT_Float64
                                                                                            : GDT_Float32;
}

/// The nth tile in an order that goes down one strip at a time, whose width keeps the terrain's blocks in
/// their cache.
ivec2 nth_tile(std::size_t n, ivec2 tiles) {
    constexpr std::size_t strip = 16;
    const std::size_t first = n / (strip * tiles.y) * strip;
    const std::size_t width = std::min(strip, tiles.x - first);
    n -= first * tiles.y;
    return {first + n % width, n / width};
}

}  // namespace

std::string export_geotiff(const Terrain& terrain, const RasterLayer& layer, const Region& region,
                           Precision precision, const fs::path& path) {
    const Window& window = region.window;
    const GDALDataType type = pixel_type(terrain, layer, region.grid, precision);
    const std::size_t item_bytes = GDALGetDataTypeSizeBytes(type);
    const std::size_t row_bytes = side * item_bytes;
    const ivec2 tiles(ceil_div(window.width, side), ceil_div(window.height, side));
    const std::size_t count = static_cast<std::size_t>(tiles.x) * tiles.y;
    require_free_space(path, static_cast<double>(count) * static_cast<double>(side * row_bytes));

    start_gdal();
    Staging staging(path);
    const auto require = [&](bool succeeded) {
        if (!succeeded) throw MachineError("cannot write {}: {}", path.string(), CPLGetLastErrorMsg());
    };
    const std::array<const char*, 4> options{"TILED=YES", "BLOCKXSIZE=256", "BLOCKYSIZE=256", nullptr};
    GDALDatasetUniquePtr dataset(
        GDALDataset::FromHandle(GDALCreate(GDALGetDriverByName("GTiff"), staging.path().c_str(), window.width,
                                           window.height, 1, type, options.data())));
    require(dataset != nullptr);
    const Bounds bounds = region.grid.bounds(window);
    std::array<double, 6> transform{bounds.min.x,        region.grid.texel_m, 0, bounds.max.y, 0,
                                    -region.grid.texel_m};
    const OGRSpatialReference crs = site_crs(terrain.frame().place());
    require(dataset->SetGeoTransform(transform.data()) == CE_None && dataset->SetSpatialRef(&crs) == CE_None);
    GDALRasterBand* band = dataset->GetRasterBand(1);
    band->SetDescription(std::string(layer.name).c_str());
    band->SetUnitType(std::string(layer.unit).c_str());

    Progress progress(std::string(layer.name), count);
    const auto make = [&](std::size_t n) {
        const ivec2 tile = nth_tile(n, tiles);
        const Window part =
            window.clipped({window.x + tile.x * side, window.y_end() - (tile.y + 1) * side, side, side});
        const Raster<double> values = layer.sample(terrain, region.grid, part);
        Bytes block(side * row_bytes);
        for (int row = 0; row < part.height; ++row) {
            GDALCopyWords(values.row(part.y_end() - 1 - row).data(), GDT_Float64, sizeof(double),
                          &block[row * row_bytes], type, static_cast<int>(item_bytes), part.width);
        }
        return block;
    };
    parallel_stream(count, make, [&](std::size_t n, Bytes& block) {
        require(band->WriteBlock(nth_tile(n, tiles).x, nth_tile(n, tiles).y, block.data()) == CE_None);
        progress.advance();
    });
    CPLErrorReset();
    dataset.reset();
    require(CPLGetLastErrorType() < CE_Failure);
    staging.commit_file();
    return GDALGetDataTypeName(type);
}

}  // namespace moonsite
