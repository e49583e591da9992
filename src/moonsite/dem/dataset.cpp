#include "moonsite/dem/dataset.h"

#include <array>

#include "moonsite/core/error.h"
#include "moonsite/core/text.h"
#include "moonsite/io/npy.h"

namespace moonsite {
namespace {

GDALDatasetUniquePtr open_npy(const DemConfig& dem, Place site) {
    const std::string name = dem.file.string();
    const MappedFile file(dem.file);
    const NpyArray array = parse_npy(file.bytes(), name);
    constexpr int reference_side = 1600;  // CT18.B1's array, whose pixel is 4 m
    if (!dem.pixel_m && (array.rows != reference_side || array.columns != reference_side)) {
        throw InputError("{0} does not say how large its pixels are; give that as in --dem {0},pixel_m=4",
                         name);
    }
    const double pixel = dem.pixel_m.value_or(4);

    const GDALDataType type = GDALFindDataType(8 * array.item_bytes, array.kind == 'u' ? FALSE : TRUE,
                                               array.kind == 'f' ? TRUE : FALSE, FALSE);
    Bytes values(array.data.begin(), array.data.end());
    if (array.big_endian)
        GDALSwapWordsEx(values.data(), array.item_bytes, values.size() / array.item_bytes, array.item_bytes);
    const GSpacing item = array.item_bytes;
    GDALDatasetUniquePtr dataset(GetGDALDriverManager()->GetDriverByName("MEM")->Create(
        "", array.columns, array.rows, 1, type, nullptr));
    if (!dataset || dataset->GetRasterBand(1)->RasterIO(
                        GF_Write, 0, 0, array.columns, array.rows, values.data(), array.columns, array.rows,
                        type, array.fortran_order ? item * array.rows : item,
                        array.fortran_order ? item : item * array.columns, nullptr) != CE_None) {
        throw MachineError("cannot hold {} in memory", name);
    }
    std::array<double, 6> transform{-array.columns * pixel / 2, pixel, 0, -array.rows * pixel / 2, 0, pixel};
    const OGRSpatialReference crs = site_crs(site);
    dataset->SetGeoTransform(transform.data());
    dataset->SetSpatialRef(&crs);
    return dataset;
}

GDALDatasetUniquePtr try_open(const fs::path& path) {
    return GDALDatasetUniquePtr(
        GDALDataset::Open(path.c_str(), GDAL_OF_RASTER | GDAL_OF_READONLY | GDAL_OF_VERBOSE_ERROR));
}

}  // namespace

bool is_npy(const DemConfig& dem) {
    return lower_case(dem.file.extension().string()) == ".npy";
}

GDALDatasetUniquePtr open_dataset(const DemConfig& dem, Place site) {
    start_gdal();
    if (!fs::is_regular_file(dem.file))
        throw InputError("cannot read the DEM {}: there is no such file", dem.file.string());
    if (is_npy(dem)) return open_npy(dem, site);
    if (dem.pixel_m) throw InputError("{}: pixel_m is only for .npy arrays", dem.file.string());

    const fs::path path = fs::absolute(dem.file);
    GDALDatasetUniquePtr dataset = try_open(path);
    const std::string cause = CPLGetLastErrorMsg();
    for (const char* extension : {".LBL", ".lbl", ".xml", ".XML"}) {
        const fs::path label = fs::path(path).replace_extension(extension);
        if (!dataset && lower_case(path.extension().string()) == ".img" && fs::exists(label))
            dataset = try_open(label);
    }
    if (!dataset) throw InputError("cannot read the DEM {}: {}", dem.file.string(), cause);
    if (dataset->GetRasterCount() == 0) throw InputError("{} holds no raster band", dem.file.string());
    return dataset;
}

}  // namespace moonsite
