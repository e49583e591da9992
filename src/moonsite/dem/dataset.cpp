#include "moonsite/dem/dataset.h"

#include <array>
#include <set>
#include <span>

#include "moonsite/config/dem_argument.h"
#include "moonsite/core/error.h"
#include "moonsite/core/json.h"
#include "moonsite/core/text.h"
#include "moonsite/io/npy.h"

namespace moonsite {
namespace {

/// What `export-terrain` writes beside an array or a grey image.
struct Sidecar {
    std::string layer;
    std::string unit;
    ivec2 size;
    bool starts_south;
    std::array<double, 6> transform;  ///< As if the first row were northmost.
    std::string crs;
    double offset;
    double step;
};

std::optional<Sidecar> read_sidecar(const fs::path& file) {
    const fs::path path = fs::weakly_canonical(file).string() + ".json";
    if (!fs::is_regular_file(path)) return std::nullopt;
    const Json facts = Json::parse(read_text(path), nullptr, false);
    if (!facts.contains("first_row")) return std::nullopt;
    try {
        return Sidecar{facts.at("layer"),
                       facts.at("unit"),
                       {facts.at("columns").get<int>(), facts.at("rows").get<int>()},
                       facts.at("first_row") == "bottom",
                       facts.at("geotransform"),
                       facts.at("crs"),
                       facts.value("offset", 0.0),
                       facts.value("step", 1.0)};
    } catch (const Json::exception& error) {
        throw InputError("{} is damaged: {}", path.string(), error.what());
    }
}

GDALDatasetUniquePtr in_memory(const NpyArray& array, const std::string& name) {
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
    return dataset;
}

GDALDatasetUniquePtr open_npy(const fs::path& path) {
    const MappedFile file(path);
    return in_memory(parse_npy(file.bytes(), path.string()), path.string());
}

GDALDatasetUniquePtr open_bare_npy(const DemConfig& dem, Place site) {
    constexpr int reference_side = 1600;  // the array of the reference scene
    constexpr double reference_pixel_m = 4;
    GDALDatasetUniquePtr dataset = open_npy(dem.file);
    const dvec2 size(dataset->GetRasterXSize(), dataset->GetRasterYSize());
    if (!dem.pixel_m && !dem.west_deg && size != dvec2(reference_side)) {
        throw InputError("{} does not say how large its pixels are; give that as in {}", dem.file.string(),
                         dem_argument(dem, "pixel_m=4"));
    }
    const double pixel = dem.pixel_m.value_or(reference_pixel_m);
    std::array<double, 6> transform{-size.x * pixel / 2, pixel, 0, -size.y * pixel / 2, 0, pixel};
    dataset->SetGeoTransform(transform.data());
    const OGRSpatialReference crs = site_crs(site);
    if (!dem.pixel_m) dataset->SetSpatialRef(&crs);
    return dataset;
}

GDALDatasetUniquePtr try_open(const fs::path& path) {
    return GDALDatasetUniquePtr(
        GDALDataset::Open(path.c_str(), GDAL_OF_RASTER | GDAL_OF_READONLY | GDAL_OF_VERBOSE_ERROR));
}

/// A VRT may name a URL, or another VRT that does.
void refuse_remote_parts(GDALDataset& dataset, const std::string& name, std::set<std::string>& seen) {
    const char* const* xml = dataset.GetMetadata("xml:VRT");
    if (xml == nullptr) return;
    for (const std::string_view element : split(xml[0], '<')) {
        if ((element.starts_with("SourceFilename") || element.starts_with("SourceDataset")) &&
            is_remote(element)) {
            throw InputError(
                "{} names {}, and no file may send Moonsite to the network. Give that address itself, or a "
                "local copy",
                name, element.substr(element.find('>') + 1));
        }
    }
    const CPLStringList parts(dataset.GetFileList());
    for (const char* file : std::span(parts.List(), parts.size())) {
        if (!lower_case(file).ends_with(".vrt") || !seen.insert(fs::weakly_canonical(file)).second) continue;
        if (const GDALDatasetUniquePtr part = try_open(file)) refuse_remote_parts(*part, name, seen);
    }
}

/// A few bytes of a header or a VRT can claim any size. The whole of SLDEM2015 is 184,320 by 61,440.
void require_readable_size(GDALDataset& dataset, const std::string& name) {
    constexpr double longest_side = 2e6;
    constexpr double most_pixels = 1e11;
    const dvec2 size(dataset.GetRasterXSize(), dataset.GetRasterYSize());
    if (std::max(size.x, size.y) <= longest_side && size.x * size.y <= most_pixels) return;
    throw InputError(
        "{} is {:.0f} x {:.0f} pixels, and the limits are {:.0f} a side and {:g} in all; cut or shrink it "
        "with gdal_translate",
        name, size.x, size.y, longest_side, most_pixels);
}

GDALDatasetUniquePtr open_with_gdal(const fs::path& file) {
    const fs::path path = fs::absolute(file);
    GDALDatasetUniquePtr dataset = try_open(path);
    const std::string cause = CPLGetLastErrorMsg();
    for (const char* extension : {".LBL", ".lbl", ".xml", ".XML"}) {
        const fs::path label = fs::path(path).replace_extension(extension);
        if (!dataset && lower_case(path.extension().string()) == ".img" && fs::exists(label))
            dataset = try_open(label);
    }
    if (!dataset) throw InputError("cannot read {}: {}", file.string(), cause);
    if (dataset->GetRasterCount() == 0) throw InputError("{} holds no raster band", file.string());
    require_readable_size(*dataset, file.string());
    std::set<std::string> seen{fs::weakly_canonical(path)};
    refuse_remote_parts(*dataset, file.string(), seen);
    return dataset;
}

GDALDatasetUniquePtr open_export(const DemConfig& dem, const Sidecar& sidecar) {
    const std::string name = dem.file.string();
    if (dem.content == Content::height && sidecar.unit != "m")
        throw InputError("{} is Moonsite's layer '{}', and not heights", name, sidecar.layer);
    const auto mismatch = [&] {
        return InputError("{0} is not of the size that {0}.json gives; remove that if it is stale", name);
    };

    GDALDatasetUniquePtr dataset;
    if (is_npy(dem)) {
        dataset = open_npy(dem.file);
    } else if (lower_case(dem.file.extension().string()) == ".png") {
        dataset.reset(GetGDALDriverManager()->GetDriverByName("MEM")->CreateCopy(
            "", open_with_gdal(dem.file).get(), FALSE, nullptr, nullptr, nullptr));
        if (!dataset) throw InputError("{} is damaged or cut short: {}", name, CPLGetLastErrorMsg());
    } else {
        const MappedFile file(dem.file);
        NpyArray codes{};
        codes.kind = 'u';
        codes.item_bytes = 2;
        codes.columns = sidecar.size.x;
        codes.rows = sidecar.size.y;
        codes.data = file.bytes();
        if (codes.rows < 1 || std::ssize(codes.data) != std::int64_t{2} * codes.columns * codes.rows)
            throw mismatch();
        dataset = in_memory(codes, name);
    }
    if (ivec2(dataset->GetRasterXSize(), dataset->GetRasterYSize()) != sidecar.size) throw mismatch();

    std::array<double, 6> transform = sidecar.transform;
    if (sidecar.starts_south) {
        transform[0] += transform[2] * sidecar.size.y;
        transform[3] += transform[5] * sidecar.size.y;
        transform[2] = -transform[2];
        transform[5] = -transform[5];
    }
    dataset->SetGeoTransform(transform.data());
    if (!dem.pixel_m) dataset->SetProjection(sidecar.crs.c_str());
    dataset->GetRasterBand(1)->SetScale(sidecar.step);
    dataset->GetRasterBand(1)->SetOffset(sidecar.offset);
    dataset->GetRasterBand(1)->SetUnitType(sidecar.unit.c_str());
    return dataset;
}

}  // namespace

bool is_npy(const DemConfig& dem) {
    return lower_case(dem.file.extension().string()) == ".npy";
}

GDALDatasetUniquePtr open_dataset(const DemConfig& dem, Place site) {
    start_gdal();
    if (!fs::is_regular_file(dem.file)) {
        throw InputError("cannot read the {} {}: {}", dem.content == Content::albedo ? "mosaic" : "DEM",
                         dem.file.string(),
                         fs::is_directory(dem.file) ? "it is a folder" : "there is no such file");
    }
    if (const std::optional<Sidecar> sidecar = read_sidecar(dem.file)) return open_export(dem, *sidecar);
    return is_npy(dem) ? open_bare_npy(dem, site) : open_with_gdal(dem.file);
}

}  // namespace moonsite
