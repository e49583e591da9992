#include "moonsite/dem/pixel_sample.h"

#include <cassert>

namespace moonsite {
namespace {

constexpr std::array<double, 12> customary_no_data{0,      -999,  -9999,  9999,  -32767,  32767,
                                                   -32768, 65535, -99999, 99999, -999999, -1e6};

/// Whether the pixels of one value are a fill: they meet the others in a step that the ground never takes.
bool is_fill(const PixelSample& sample, double value) {
    constexpr std::size_t fewest_pixels = 8;
    constexpr double least_step_ratio = 10;
    std::vector<double> steps;
    std::size_t pixels = 0;
    std::size_t whole_rows = 0;
    double others_sum = 0;
    double others_moving = 0;
    for (const std::vector<double>& row : sample.rows) {
        const auto count = static_cast<std::size_t>(std::ranges::count(row, value));
        pixels += count;
        whole_rows += count == row.size() ? 1 : 0;
    }
    if (pixels < fewest_pixels) return false;
    double others = 0;
    for (const std::vector<double>& row : sample.rows) {
        for (std::size_t i = 1; i < row.size(); ++i) {
            const double step = std::abs(row[i] - row[i - 1]);
            if (std::isnan(step) || (row[i] == value && row[i - 1] == value)) continue;
            if (row[i] == value || row[i - 1] == value) {
                steps.push_back(step);
            } else {
                ++others;
                others_sum += step;
                others_moving += step > 0 ? 1 : 0;
            }
        }
    }
    // A band along the top or bottom meets no data along a row, but no ground is that level beside ground
    // that never is.
    if (steps.empty()) return whole_rows > 0 && others_moving > others / 2;
    return others_moving > 0 && quantile(steps, 0.5) > least_step_ratio * others_sum / others_moving;
}

}  // namespace

PixelSample::PixelSample(const Tiles& tiles) {
    constexpr int most_rows = 128;
    constexpr int most_columns = 1024;
    const ivec2 size = tiles.georeference().size();
    const int count = std::min(size.y, most_rows);
    const int stride = ceil_div(size.x, most_columns);
    spacing_m = stride * tiles.georeference().pixel_m();
    std::vector<double> whole(size.x);
    for (int i = 0; i < count; ++i) {
        tiles.read(round_int((size.y - 1.0) * i / std::max(count - 1, 1)), 0, whole);
        std::vector<double>& row = rows.emplace_back();
        for (int x = 0; x < size.x; x += stride) row.push_back(whole[x]);
    }
}

std::vector<double> PixelSample::values() const {
    std::vector<double> all;
    for (const std::vector<double>& row : rows)
        std::ranges::copy_if(row, std::back_inserter(all), [](double value) { return !std::isnan(value); });
    return all;
}

std::vector<double> PixelSample::differences(std::size_t lag) const {
    std::vector<double> all;
    for (const std::vector<double>& row : rows) {
        for (std::size_t i = lag; i < row.size(); ++i) {
            if (const double step = std::abs(row[i] - row[i - lag]); !std::isnan(step)) all.push_back(step);
        }
    }
    return all;
}

std::vector<double> untagged_no_data(const PixelSample& sample) {
    const auto is_customary = [](double value) { return std::ranges::count(customary_no_data, value) > 0; };
    std::vector<double> found;
    for (const std::vector<double>* row : {&sample.rows.front(), &sample.rows.back()}) {
        for (const double corner : {row->front(), row->back()}) {
            if (!is_customary(corner) && std::ranges::count(found, corner) == 0 && is_fill(sample, corner))
                found.push_back(corner);
        }
    }
    std::vector<double> ordinary = sample.values();
    std::erase_if(ordinary,
                  [&](double value) { return is_customary(value) || std::ranges::count(found, value) > 0; });
    if (ordinary.empty()) return {};

    // The sample may have missed the highest and lowest ground, so "far" allows for half as much again.
    const auto [low, high] = std::ranges::minmax(ordinary);
    const double margin = (high - low) / 2 + 2;
    for (const double value : customary_no_data) {
        if (value < low - margin || value > high + margin || is_fill(sample, value)) found.push_back(value);
    }
    return found;
}

double rounding_step_m(std::span<const double> stored, double scale) {
    const auto are_multiples_of = [&](double step) {
        return std::ranges::all_of(
            stored, [&](double value) { return std::abs(std::remainder(value, step)) < 0.01 * step; });
    };
    if (are_multiples_of(1)) return std::abs(scale);
    for (const double step_m : {1.0, 0.5, 0.25, 0.2, 0.1}) {
        if (are_multiples_of(step_m / std::abs(scale))) return step_m;
    }
    return 0;
}

double quantile(std::vector<double> values, double fraction) {
    assert(!values.empty());
    const auto place =
        values.begin() + static_cast<std::ptrdiff_t>(fraction * static_cast<double>(values.size() - 1));
    std::ranges::nth_element(values, place);
    return *place;
}

}  // namespace moonsite
