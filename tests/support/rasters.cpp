#include "support/rasters.h"

#include <gdal_utils.h>
#include <gdalwarper.h>

#include "support/support.h"

namespace moonsite::testing {
namespace {

GDALDatasetUniquePtr in_memory(ivec2 size, GDALDataType type, std::array<double, 6> transform,
                               const OGRSpatialReference& crs) {
    start_gdal();
    GDALDatasetUniquePtr dataset(
        GetGDALDriverManager()->GetDriverByName("MEM")->Create("", size.x, size.y, 1, type, nullptr));
    dataset->SetGeoTransform(transform.data());
    dataset->SetSpatialRef(&crs);
    return dataset;
}

void transfer(GDALDataset& dataset, GDALRWFlag direction, Raster<double>& values) {
    const Window& w = values.window();
    const GSpacing row_bytes = values.stride() * GSpacing{sizeof(double)};
    REQUIRE(dataset.GetRasterBand(1)->RasterIO(direction, 0, 0, w.width, w.height, &values.at(0, 0), w.width,
                                               w.height, GDT_Float64, 0, row_bytes, nullptr) == CE_None);
}

}  // namespace

GDALDatasetUniquePtr open_raster(const fs::path& path) {
    start_gdal();
    GDALDatasetUniquePtr dataset(GDALDataset::Open(path.c_str(), GDAL_OF_RASTER));
    REQUIRE(dataset);
    return dataset;
}

Raster<double> pixels_of(GDALDataset& dataset) {
    Raster<double> values({0, 0, dataset.GetRasterXSize(), dataset.GetRasterYSize()});
    transfer(dataset, GF_Read, values);
    return values;
}

Raster<double> warped_like(GDALDataset& source, GDALDataset& like) {
    std::array<double, 6> transform{};
    like.GetGeoTransform(transform.data());
    const auto target = in_memory({like.GetRasterXSize(), like.GetRasterYSize()}, GDT_Float64, transform,
                                  *like.GetSpatialRef());
    REQUIRE(GDALReprojectImage(&source, nullptr, target.get(), nullptr, GRA_Cubic, 0, 0, nullptr, nullptr,
                               nullptr) == CE_None);
    return pixels_of(*target);
}

GDALDatasetUniquePtr draw_raster(const std::string& projection, Place centre, ivec2 size, dvec2 pixel,
                                 const std::function<double(const dvec3&)>& height) {
    OGRSpatialReference crs;
    OGRSpatialReference geographic;
    REQUIRE(crs.importFromProj4((projection + " +R=1737400").c_str()) == OGRERR_NONE);
    geographic.CopyGeogCSFrom(&crs);
    for (OGRSpatialReference* system : {&crs, &geographic})
        system->SetAxisMappingStrategy(OAMS_TRADITIONAL_GIS_ORDER);
    const std::unique_ptr<OGRCoordinateTransformation> project(
        OGRCreateCoordinateTransformation(&geographic, &crs));
    const std::unique_ptr<OGRCoordinateTransformation> unproject(project->GetInverse());
    dvec2 middle(centre.longitude_deg, centre.latitude_deg);
    project->Transform(1, &middle.x, &middle.y);
    const dvec2 corner = middle - pixel * dvec2(size) / 2.0;

    Raster<double> values({0, 0, size.x, size.y});
    for_each_texel(values.window(), [&](int x, int y) {
        dvec2 point = corner + pixel * (dvec2(x, y) + 0.5);
        unproject->Transform(1, &point.x, &point.y);
        values.at(x, y) = height(direction_of({point.y, point.x}));
    });
    auto dataset = in_memory(size, GDT_Float32, {corner.x, pixel.x, 0, corner.y, 0, pixel.y}, crs);
    transfer(*dataset, GF_Write, values);
    return dataset;
}

fs::path save_raster(GDALDataset& dataset, const fs::path& path, const std::string& options) {
    CPLStringList words(CSLTokenizeString(options.c_str()));
    const std::unique_ptr<GDALTranslateOptions, decltype(&GDALTranslateOptionsFree)> parsed(
        GDALTranslateOptionsNew(words.List(), nullptr), GDALTranslateOptionsFree);
    const GDALDatasetUniquePtr saved(
        GDALDataset::FromHandle(GDALTranslate(path.c_str(), &dataset, parsed.get(), nullptr)));
    INFO(CPLGetLastErrorMsg());
    REQUIRE(saved);
    return path;
}

}  // namespace moonsite::testing
