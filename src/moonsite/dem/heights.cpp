#include "moonsite/dem/heights.h"

#include "moonsite/core/error.h"
#include "moonsite/core/text.h"
#include "moonsite/dem/label.h"

namespace moonsite {
namespace {

constexpr double nan = std::numeric_limits<double>::quiet_NaN();

// LOLA's extremes are -9129 and 10786 m.
constexpr double deepest_m = -9600;
constexpr double tallest_m = 11300;

GDALRasterBand* height_band(GDALDataset& dataset, const DemConfig& dem) {
    const int count = dataset.GetRasterCount();
    if (dem.band) {
        if (*dem.band > count)
            throw InputError("{} has {} bands, and no band {}", dem.file.string(), count, *dem.band);
        return dataset.GetRasterBand(static_cast<int>(*dem.band));
    }
    std::vector<GDALRasterBand*> data;
    std::vector<GDALRasterBand*> named;
    std::string names;
    for (GDALRasterBand* band : dataset.GetBands()) {
        if (band->GetColorInterpretation() != GCI_AlphaBand) data.push_back(band);
        const std::string text = lower_case(band->GetDescription());
        const auto any = [&](std::initializer_list<const char*> words) {
            return std::ranges::any_of(
                words, [&](const char* word) { return text.find(word) != std::string::npos; });
        };
        if (any({"dem", "dtm", "height", "elev", "topo", "radius"}) &&
            !any({"slope", "err", "shade", "conf", "count"}))
            named.push_back(band);
        names += fmt::format("{}{} '{}'", names.empty() ? "" : ", ", band->GetBand(), band->GetDescription());
    }
    if (data.size() == 1) return data[0];
    if (named.size() == 1) return named[0];
    throw InputError("{0} does not say which band is height ({1}); choose as in --dem {0},band=1",
                     dem.file.string(), names);
}

/// Scale and offset in metres. GDAL passes on neither for a JPEG 2000 image, and a PDS3 label's unit for
/// none.
std::pair<double, double> conversion_of(GDALRasterBand& band, const Label& label) {
    const bool own = band.GetScale() != 1 || band.GetOffset() != 0;
    const double scale = own ? band.GetScale() : label.scale.value_or(1);
    const double offset = own ? band.GetOffset() : label.offset.value_or(0);
    const std::string unit = *band.GetUnitType() != '\0' ? lower_case(band.GetUnitType()) : label.unit;
    const bool radius_in_km = std::abs(offset * 1000 - moon_radius_m) < 5000;
    const double metres = unit == "km" || unit.starts_with("kilomet") || radius_in_km ? 1000 : 1;
    // Some labels give heights in kilometres and their datum in metres.
    return {scale * metres, offset * (std::abs(offset - moon_radius_m) < 5000 ? 1 : metres)};
}

}  // namespace

Heights::Heights(GDALDataset& dataset, const DemConfig& dem, const Georeference& georeference)
    : name_(dem.file.string()),
      band_(height_band(dataset, dem)),
      wraps_(georeference.wraps()),
      least_value_(band_->GetRasterDataType() == GDT_Int16 ? -32752 : -1e30) {
    int has_no_data = 0;
    const double no_data = band_->GetNoDataValue(&has_no_data);
    if (has_no_data != 0) no_data_ = no_data;
    if (dem.no_data) no_data_ = dem.no_data;
    if (no_data_ && band_->GetRasterDataType() == GDT_Float32)
        no_data_ = GDALAdjustValueToDataType(GDT_Float32, *no_data_, nullptr, nullptr);
    if (band_->GetRasterDataType() == GDT_Byte && !dem.scale) {
        throw InputError(
            "{0} has 8-bit pixels, like a photograph. If they are heights, give metres per unit, as in --dem "
            "{0},scale=10",
            name_);
    }

    // Rows spread over the whole raster, and always the last, whose absence shows a file cut short.
    const ivec2 size = georeference.size();
    const int rows = std::min(size.y, 128);
    const int stride = size.x / 2048 + 1;
    std::vector<double> sample;
    std::vector<double> row(size.x);
    for (int i = 0; i < rows; ++i) {
        read_row(static_cast<int>((size.y - 1.0) * (i + 1) / rows), 0, row);
        for (int x = 0; x < size.x; x += stride) {
            if (!std::isnan(row[x])) sample.push_back(row[x]);
        }
    }
    if (sample.empty()) throw InputError("{} holds no heights: its pixels are marked as no data", name_);

    const auto [scale, offset_m] = conversion_of(*band_, read_label(dem.file));
    scale_ = dem.scale.value_or(scale);
    offset_m_ = dem.offset_m.value_or(dem.scale ? 0 : offset_m);
    if (std::abs(sample[sample.size() / 2] * scale_ + offset_m_ - moon_radius_m) < 30e3)
        offset_m_ -= moon_radius_m;
    for (double& value : sample) value = value * scale_ + offset_m_;
    note_range(sample);
    if (!dem.scale)
        check_relief(sample, stride * georeference.pixel_m(),
                     std::min(size.x, size.y) * georeference.pixel_m());
}

void Heights::check_relief(std::span<const double> sample, double spacing_m, double extent_m) const {
    // A photograph holds reflectances, or counts that as heights would be cliffs all over.
    const auto [low, high] = std::ranges::minmax(sample);
    std::size_t cliffs = 0;
    for (std::size_t i = 1; i < sample.size(); ++i)
        cliffs += std::abs(sample[i] - sample[i - 1]) > 1.5 * spacing_m ? 1 : 0;
    if ((high > low && low > -0.05 && high <= 1) || 3 * cliffs > sample.size()) {
        throw InputError(
            "{0} looks like a photograph, with values from {1:.4g} to {2:.4g}. If they are heights, give "
            "metres per unit, as in --dem {0},scale=1",
            name_, low, high);
    }
    // The flattest maria still rise a few metres in a kilometre. Kilometres read as metres rise a thousandth
    // of that.
    if (high > low && high - low < 4e-4 * std::min(extent_m, 500e3)) {
        throw InputError(
            "{0} varies by only {1:.3g} over {2}, too little for heights in metres. Give metres per unit: "
            "--dem {0},scale=1000 for kilometres, or scale=1 if it is that flat",
            name_, high - low, format_length(extent_m));
    }
}

void Heights::note_range(std::span<const double> heights) {
    for (const double height : heights) {
        lowest_m_ = height < lowest_m_ ? height : lowest_m_;
        highest_m_ = height > highest_m_ ? height : highest_m_;
    }
    if (lowest_m_ < deepest_m || highest_m_ > tallest_m) {
        throw InputError(
            "{0} gives heights from {1:.7g} to {2:.7g} m, which the Moon does not have. Give its true scale, "
            "offset_m or no_data, "
            "as in --dem {0},scale=0.5",
            name_, lowest_m_, highest_m_);
    }
}

std::string Heights::description() const {
    const std::string value = scale_ == 1 ? "value" : fmt::format("{:.9g} x value", scale_);
    return fmt::format("band {}, metres = {}{}", band_->GetBand(), value,
                       std::abs(offset_m_) < 1e-6 ? "" : fmt::format(" {:+.9g}", offset_m_));
}

bool Heights::is_data(double value) const {
    return value >= least_value_ && value < 1e30 && value != no_data_;
}

void Heights::read_row(int row, int first_column, std::span<double> values) {
    std::ranges::fill(values, nan);
    const int width = band_->GetXSize();
    if (row < 0 || row >= band_->GetYSize()) return;
    const int count = static_cast<int>(values.size());
    const bool masked = (band_->GetMaskFlags() & GMF_PER_DATASET) != 0;
    for (int turn = wraps_ ? floor_div(first_column, width) : 0;
         turn * width < first_column + count && (wraps_ || turn == 0); ++turn) {
        const int from = std::max(first_column - turn * width, 0);
        const int length = std::min(first_column + count - turn * width, width) - from;
        if (length <= 0) continue;
        double* out = &values[from + turn * width - first_column];
        Bytes mask(masked ? length : 0);
        CPLErrorReset();
        if (band_->RasterIO(GF_Read, from, row, length, 1, out, length, 1, GDT_Float64, 0, 0, nullptr) !=
                CE_None ||
            (masked && band_->GetMaskBand()->RasterIO(GF_Read, from, row, length, 1, mask.data(), length, 1,
                                                      GDT_Byte, 0, 0, nullptr) != CE_None)) {
            throw InputError("{} is damaged or cut short: {}", name_, CPLGetLastErrorMsg());
        }
        for (int i = 0; i < length; ++i)
            out[i] = is_data(out[i]) && (!masked || mask[i] != 0) ? out[i] * scale_ + offset_m_ : nan;
    }
}

Raster<float> Heights::read(const Window& window, int factor, double datum_m) {
    Raster<float> means(window);
    std::vector<double> row(static_cast<std::size_t>(window.width) * factor);
    for (int y = window.y; y < window.y_end(); ++y) {
        std::vector<double> sums(window.width);
        std::vector<int> counts(window.width);
        for (int line = 0; line < factor; ++line) {
            read_row(y * factor + line, window.x * factor, row);
            note_range(row);
            const double* value = row.data();
            for (int x = 0; x < window.width; ++x) {
                for (int i = 0; i < factor; ++i, ++value) {
                    if (std::isnan(*value)) continue;
                    sums[x] += *value;
                    ++counts[x];
                }
            }
        }
        for (int x = 0; x < window.width; ++x) {
            means.at(window.x + x, y) =
                static_cast<float>(2 * counts[x] > square(factor) ? sums[x] / counts[x] - datum_m : nan);
        }
    }
    return means;
}

}  // namespace moonsite
