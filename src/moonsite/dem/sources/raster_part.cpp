#include "moonsite/dem/sources/raster_part.h"

#include <limits>

#include "moonsite/core/error.h"
#include "moonsite/core/raster.h"
#include "moonsite/dem/georeference.h"
#include "moonsite/io/atomic_output.h"

namespace moonsite {
namespace {

/// From the least offset to the last byte of a TIFF's strips or tiles in those rows.
std::optional<ByteRange> bytes_of_blocks(GDALRasterBand& band, const Window& window) {
    ivec2 block;
    band.GetBlockSize(&block.x, &block.y);
    ByteRange range{std::numeric_limits<std::int64_t>::max(), 0};
    for (int y = window.y / block.y; y <= (window.y_end() - 1) / block.y; ++y) {
        for (int x = 0; x <= (band.GetXSize() - 1) / block.x; ++x) {
            const auto item = [&](std::string_view what) -> std::int64_t {
                const char* text =
                    band.GetMetadataItem(fmt::format("BLOCK_{}_{}_{}", what, x, y).c_str(), "TIFF");
                return text == nullptr ? 0 : CPLAtoGIntBig(text);
            };
            const std::int64_t offset = item("OFFSET");
            const std::int64_t size = item("SIZE");
            if (offset == 0 || size == 0) return std::nullopt;
            range = {std::min(range.begin, offset), std::max(range.end, offset + size)};
        }
    }
    return range;
}

/// In pieces if the row runs over the seam.
bool read_row(GDALRasterBand& band, int x, int y, std::span<float> row) {
    const int columns = band.GetXSize();
    while (!row.empty()) {
        const int column = (x % columns + columns) % columns;
        const int count = std::min(static_cast<int>(row.size()), columns - column);
        if (band.RasterIO(GF_Read, column, y, count, 1, row.data(), count, 1, GDT_Float32, 0, 0) != CE_None)
            return false;
        row = row.subspan(count);
        x += count;
    }
    return true;
}

}  // namespace

std::optional<Window> window_of(GDALDataset& dataset, const RemoteRaster& part) {
    DemConfig dem;
    dem.file = dataset.GetDescription();
    const Georeference georeference(dataset, dem);
    const SiteFrame frame(part.centre);
    const ivec2 size = georeference.size();
    const dvec2 centre = georeference.pixels_of(std::array{frame.axes()[2]}, size.x / 2.0)[0];

    // A lattice over the square, for its edges bow in the raster's projection.
    constexpr int steps = 4;
    std::vector<dvec3> directions;
    for_each_texel(Window{-steps, -steps, 2 * steps + 1, 2 * steps + 1}, [&](int x, int y) {
        directions.push_back(frame.direction(dvec2(x, y) * (part.reach_m / steps)));
    });
    Bounds box{centre, centre};
    for (const dvec2 pixel : georeference.pixels_of(directions, centre.x))
        box = {glm::min(box.min, pixel), glm::max(box.max, pixel)};

    const int overrun = georeference.wraps() && box.size().x + 2 < size.x ? size.x : 0;
    const Window window = Grid{1}.covering(box).clipped({-overrun, 0, size.x + 2 * overrun, size.y});
    constexpr int least_side = 8;
    return window.width >= least_side && window.height >= least_side ? std::optional(window) : std::nullopt;
}

std::optional<ByteRange> bytes_of_rows(GDALDataset& dataset, const Window& window) {
    if (std::string_view(dataset.GetDriverName()) == "GTiff")
        return bytes_of_blocks(*dataset.GetRasterBand(1), window);
    GDALDataset::RawBinaryLayout layout;
    if (!dataset.GetRawBinaryLayout(layout) || layout.nLineOffset <= 0) return std::nullopt;
    const auto start_of = [&](int row) {
        return static_cast<std::int64_t>(layout.nImageOffset) + row * layout.nLineOffset;
    };
    return ByteRange{start_of(window.y),
                     start_of(window.y_end() - 1) + dataset.GetRasterXSize() * layout.nPixelOffset};
}

CopyResult copy_window(GDALDataset& dataset, const Window& window, double scale, const fs::path& file) {
    GDALRasterBand& source = *dataset.GetRasterBand(1);
    AtomicOutput output(file);
    GDALDatasetUniquePtr copy(GetGDALDriverManager()->GetDriverByName("GTiff")->Create(
        output.path().c_str(), window.width, window.height, 1, source.GetRasterDataType(), nullptr));
    const auto require = [&](bool succeeded) {
        if (!succeeded) throw MachineError("cannot write {}: {}", file.string(), CPLGetLastErrorMsg());
    };
    require(copy != nullptr);

    std::array<double, 6> transform{};
    dataset.GetGeoTransform(transform.data());
    GDALApplyGeoTransform(std::array(transform).data(), window.x, window.y, transform.data(), &transform[3]);
    copy->SetGeoTransform(transform.data());
    copy->SetSpatialRef(dataset.GetSpatialRef());
    GDALRasterBand& band = *copy->GetRasterBand(1);
    band.SetScale(scale);
    band.SetUnitType("m");
    int has_no_data = 0;
    const double no_data = source.GetNoDataValue(&has_no_data);
    if (has_no_data != 0) band.SetNoDataValue(no_data);

    // PDS's special pixels are hugely negative, and NaN fails any comparison.
    const auto is_height = [&](float value) {
        return value > -1e30F && (has_no_data == 0 || value != no_data);
    };
    bool has_heights = false;
    std::vector<float> row(window.width);
    for (int y = 0; y < window.height; ++y) {
        if (!read_row(source, window.x, window.y + y, row)) return CopyResult::unreadable;
        has_heights = has_heights || std::ranges::any_of(row, is_height);
        require(band.RasterIO(GF_Write, 0, y, window.width, 1, row.data(), window.width, 1, GDT_Float32, 0,
                              0) == CE_None);
    }
    if (!has_heights) return CopyResult::only_holes;
    CPLErrorReset();
    copy.reset();
    require(CPLGetLastErrorType() < CE_Failure);
    output.commit_file();
    return CopyResult::written;
}

}  // namespace moonsite
