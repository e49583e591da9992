#include "moonsite/dem/band.h"

#include "moonsite/config/dem_argument.h"
#include "moonsite/core/error.h"
#include "moonsite/core/memory.h"
#include "moonsite/core/text.h"
#include "moonsite/dem/label.h"

namespace moonsite {
namespace {

bool has_any(const std::string& text, std::initializer_list<const char*> words) {
    return std::ranges::any_of(words, [&](const char* word) { return text.find(word) != std::string::npos; });
}

bool is_described_as(Content content, GDALRasterBand& band) {
    if (content == Content::albedo) return band.GetColorInterpretation() == GCI_GreenBand;
    const std::string text = lower_case(band.GetDescription());
    return has_any(text, {"dem", "dtm", "height", "elev", "topo", "radius"}) &&
           !has_any(text, {"slope", "err", "shade", "conf", "count"});
}

GDALRasterBand* chosen_band(GDALDataset& dataset, const DemConfig& dem) {
    const int count = dataset.GetRasterCount();
    if (dem.band) {
        if (*dem.band > count)
            throw InputError("{} has {} bands, and no band {}", dem.file.string(), count, *dem.band);
        return dataset.GetRasterBand(static_cast<int>(*dem.band));
    }
    std::vector<GDALRasterBand*> data;
    std::vector<GDALRasterBand*> described;
    std::string names;
    for (GDALRasterBand* band : dataset.GetBands()) {
        if (band->GetColorInterpretation() != GCI_AlphaBand) data.push_back(band);
        if (is_described_as(dem.content, *band)) described.push_back(band);
        names += fmt::format("{}{} '{}'", names.empty() ? "" : ", ", band->GetBand(), band->GetDescription());
    }
    if (data.size() == 1) return data[0];
    if (described.size() == 1) return described[0];
    throw InputError("{} does not say which band is {} ({}); choose as in {}", dem.file.string(),
                     dem.content == Content::albedo ? "brightness" : "height", names,
                     dem_argument(dem, "band=1"));
}

/// GDAL passes on no scale or offset for a JPEG 2000 image, and a PDS3 label's unit for none.
Encoding encoding_of(GDALRasterBand& band, const Label& label) {
    const bool own = band.GetScale() != 1 || band.GetOffset() != 0;
    const double scale = own ? band.GetScale() : label.scale.value_or(1);
    const double offset = own ? band.GetOffset() : label.offset.value_or(0);
    const std::string unit = *band.GetUnitType() != '\0' ? lower_case(band.GetUnitType()) : label.unit;
    const auto is_radius = [](double metres) { return std::abs(metres - moon_radius_m) < 5000; };
    double metres = unit == "km" || unit.starts_with("kilomet") || is_radius(offset * 1000) ? 1000 : 1;
    if (unit == "ft" || unit == "foot" || unit == "feet") metres = 0.3048;
    if (unit == "cm" || unit.starts_with("centimet")) metres = 0.01;
    // Some labels give heights in kilometres and their datum in metres.
    return {band.GetRasterDataType(), scale * metres, offset * (is_radius(offset) ? 1 : metres)};
}

}  // namespace

SourceBand::SourceBand(GDALDataset& dataset, const DemConfig& dem)
    : name_(dem.file.string()), band_(chosen_band(dataset, dem)) {
    const Label label = read_label(dem.file);
    encoding_ = encoding_of(*band_, label);
    if (dem.content == Content::height && !dem.scale &&
        (lower_case(band_->GetUnitType()).starts_with("deg") ||
         has_any(lower_case(band_->GetDescription()), {"slope"}))) {
        throw InputError("band {} of {} is described as a slope map. If it holds heights in metres, use {}",
                         number(), name_, dem_argument(dem, "scale=1"));
    }
    if (dem.content == Content::albedo && band_->GetColorTable() != nullptr)
        throw InputError("{} has a palette; turn it into colours with gdal_translate -expand rgb", name_);

    no_data_ = label.no_data;
    int is_tagged = 0;
    if (const double tag = band_->GetNoDataValue(&is_tagged); is_tagged != 0) no_data_.push_back(tag);
    if (dem.no_data) no_data_.push_back(*dem.no_data);
    if (encoding_.type == GDT_Float32) {
        for (double& value : no_data_)
            value = GDALAdjustValueToDataType(GDT_Float32, value, nullptr, nullptr);
    }

    // The valid ranges of ISIS's SpecialPixel.h. GDAL names only the first of its five special values.
    if (encoding_.type == GDT_Int16) least_value_ = -32752;
    if (label.is_isis && encoding_.type == GDT_UInt16)
        std::tie(least_value_, most_value_) = std::pair(3, 65522);
    if (label.is_isis && encoding_.type == GDT_Byte) std::tie(least_value_, most_value_) = std::pair(1, 254);
    std::erase_if(no_data_, [&](double value) {
        return std::isnan(value) || value < least_value_ || value > most_value_;
    });
}

void SourceBand::read(int row, int first_column, std::span<double> values) const {
    const int count = static_cast<int>(values.size());
    const auto read_into = [&](GDALRasterBand& band, void* out, GDALDataType type) {
        CPLErrorReset();
        if (band.RasterIO(GF_Read, first_column, row, count, 1, out, count, 1, type, 0, 0, nullptr) !=
            CE_None)
            throw InputError("{} is damaged or cut short: {}", name_, CPLGetLastErrorMsg());
    };
    read_into(*band_, values.data(), GDT_Float64);

    // Each loop is simple enough to become vector code.
    constexpr double missing = std::numeric_limits<double>::quiet_NaN();
    for (double& value : values) value = value < least_value_ ? missing : value;
    for (double& value : values) value = value > most_value_ ? missing : value;
    for (const double no_data : no_data_) {
        for (double& value : values) value = value == no_data ? missing : value;
    }
    if ((band_->GetMaskFlags() & GMF_PER_DATASET) == 0) return;
    Bytes mask(values.size());
    read_into(*band_->GetMaskBand(), mask.data(), GDT_Byte);
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = mask[i] == 0 ? missing : values[i];
}

}  // namespace moonsite
