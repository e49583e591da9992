#include "moonsite/dem/heights.h"

#include <fmt/ranges.h>

#include "moonsite/config/dem_argument.h"
#include "moonsite/core/error.h"
#include "moonsite/dem/plausibility.h"

namespace moonsite {
namespace {

constexpr double nan = std::numeric_limits<double>::quiet_NaN();

/// IEC 61966-2-1.
std::vector<double> srgb_to_linear() {
    std::vector<double> table(256);
    for (std::size_t code = 0; code < table.size(); ++code) {
        const double value = static_cast<double>(code) / 255;
        table[code] = value <= 0.04045 ? value / 12.92 : std::pow((value + 0.055) / 1.055, 2.4);
    }
    return table;
}

}  // namespace

Heights::Heights(const Tiles& tiles) : tiles_(&tiles), encoding_(tiles.band().encoding()) {
    const DemConfig& dem = tiles.dem();
    const bool is_albedo = dem.content == Content::albedo;
    if (encoding_.type == GDT_Byte && !is_albedo && !dem.scale) {
        throw InputError(
            "{} has 8-bit pixels, like a photograph. If they are heights, give metres per unit, as in {}",
            dem.file.string(), dem_argument(dem, "scale=10"));
    }

    // Find the holes.
    PixelSample sample(tiles);
    untagged_no_data_ = is_albedo ? std::vector{0.0} : untagged_no_data(sample);
    if (dem.no_data) std::erase(untagged_no_data_, 0.0);
    for (const double value : untagged_no_data_) {
        const auto has_it = [&](const std::vector<double>& row) {
            return std::ranges::count(row, value) > 0;
        };
        if (std::ranges::any_of(sample.rows, has_it)) untagged_in_sample_.push_back(value);
    }
    for (const double value : untagged_in_sample_) {
        for (std::vector<double>& row : sample.rows) std::ranges::replace(row, value, nan);
    }
    sample_ = sample.values();
    if (sample_.empty())
        throw InputError("{} holds no {}: its pixels are marked as no data", dem.file.string(),
                         is_albedo ? "picture" : "heights");

    // Settle the unit and datum.
    encoding_.offset_m = dem.offset_m.value_or(dem.scale ? 0 : encoding_.offset_m);
    encoding_.scale = dem.scale.value_or(encoding_.scale);
    if (is_albedo) {
        if (tiles.band().is_colour() && encoding_.type == GDT_Byte && !dem.scale)
            linear_light_ = srgb_to_linear();
        if (converted(quantile(sample_, 0.05)) < 0)
            throw InputError(
                "{} has negative values, so it is no picture of brightness; a DEM is given with --dem",
                dem.file.string());
        screen(sample_);
        return;
    }
    if (std::abs(converted(quantile(sample_, 0.5)) - moon_radius_m) < 30e3)
        encoding_.offset_m -= moon_radius_m;
    rounding_step_m_ = moonsite::rounding_step_m(sample_, encoding_.scale);

    // Try them.
    screen(sample_);
    if (dem.scale) return;
    for (std::vector<double>& row : sample.rows) {
        for (double& value : row) value = converted(value);
    }
    check_relief(tiles, sample, rounding_step_m_);
}

double Heights::converted(double stored) const {
    if (linear_light_.empty()) return stored * encoding_.scale + encoding_.offset_m;
    return std::isnan(stored) ? nan : linear_light_[static_cast<std::size_t>(stored)];
}

void Heights::screen(std::span<double> stored) {
    // Nearly every value lies in the range seen so far, in which there are seldom any holes to look for.
    for (const double hole : untagged_no_data_) {
        if (hole >= lowest_ && hole <= highest_) std::ranges::replace(stored, hole, nan);
    }
    // No ground is darker than black, so that is a fill, or noise in a shadow.
    if (tiles_->dem().content == Content::albedo)
        std::ranges::replace_if(stored, [&](double value) { return converted(value) < 0; }, nan);
    double lowest = lowest_;
    double highest = highest_;
    for (double& value : stored) {
        const bool is_beyond = value < lowest_ || value > highest_;  // never true of NaN
        if (!is_beyond) continue;
        if (std::ranges::count(untagged_no_data_, value) > 0) {
            value = nan;
        } else {
            lowest = std::min(lowest, value);
            highest = std::max(highest, value);
        }
    }
    lowest_ = lowest;
    highest_ = highest;
    if (tiles_->dem().content == Content::height && (lowest_m() < deepest_m || highest_m() > tallest_m))
        refuse_range(*tiles_, encoding_, sample_, lowest_, highest_);
}

std::string Heights::description() const {
    std::string text = fmt::format("band {}, ", tiles_->band().number());
    if (tiles_->dem().content == Content::albedo) return text + (linear_light_.empty() ? "linear" : "sRGB");
    text += encoding_.scale == 1 ? "metres = value" : fmt::format("metres = {:.9g} x value", encoding_.scale);
    if (std::abs(encoding_.offset_m) > 1e-6) text += fmt::format(" {:+.9g}", encoding_.offset_m);
    if (!untagged_in_sample_.empty())
        text += fmt::format("; {} taken as no data", fmt::join(untagged_in_sample_, " and "));
    return text;
}

Raster<float> Heights::read(const Window& window, int factor, double datum_m) {
    Raster<float> means(window);
    const auto columns = static_cast<std::size_t>(window.width) * factor;
    std::vector<double> row(columns);
    std::vector<double> sums(columns);
    std::vector<double> counts(columns);
    const auto read_row = [&](int y) {
        {
            const std::scoped_lock lock(reading_);
            tiles_->read(y, window.x * factor, row);
            screen(row);
        }
        if (!linear_light_.empty())
            std::ranges::transform(row, row.begin(), [&](double code) { return converted(code); });
    };
    const double scale = linear_light_.empty() ? encoding_.scale : 1;
    const double offset = (linear_light_.empty() ? encoding_.offset_m : 0) - datum_m;

    for (int y = window.y; y < window.y_end(); ++y) {
        const std::span<float> out = means.row(y);
        if (factor == 1) {
            read_row(y);
            std::ranges::transform(row, out.begin(),
                                   [&](double value) { return static_cast<float>(value * scale + offset); });
            continue;
        }
        // Sum down the columns, which is vector code, and then across each square.
        std::ranges::fill(sums, 0);
        std::ranges::fill(counts, 0);
        for (int line = 0; line < factor; ++line) {
            read_row(y * factor + line);
            for (std::size_t i = 0; i < columns; ++i) {
                const bool is_missing = std::isnan(row[i]);
                sums[i] += is_missing ? 0 : row[i];
                counts[i] += is_missing ? 0.0 : 1.0;
            }
        }
        for (std::size_t x = 0, i = 0; x < out.size(); ++x) {
            double sum = 0;
            double count = 0;
            for (int k = 0; k < factor; ++k, ++i) {
                sum += sums[i];
                count += counts[i];
            }
            out[x] = static_cast<float>(2 * count > square(factor) ? sum / count * scale + offset : nan);
        }
    }
    return means;
}

}  // namespace moonsite
