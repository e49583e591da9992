#include "moonsite/dem/poles.h"

namespace moonsite {
namespace {

/// Replaces each value by the mean of the data within `width` columns, which may be a fraction. Holes stay.
void box_filter(std::span<float> row, double width) {
    // Running sums of the values, and of their number.
    std::vector<dvec2> sums(row.size() + 1, dvec2(0));
    for (std::size_t i = 0; i < row.size(); ++i)
        sums[i + 1] = sums[i] + (std::isnan(row[i]) ? dvec2(0) : dvec2(row[i], 1));
    const auto sum_to = [&](double edge) {
        edge = std::clamp(edge, 0.0, static_cast<double>(row.size()));
        const std::size_t i = std::min(static_cast<std::size_t>(edge), row.size() - 1);
        return glm::mix(sums[i], sums[i + 1], edge - static_cast<double>(i));
    };
    for (std::size_t i = 0; i < row.size(); ++i) {
        const double centre = static_cast<double>(i) + 0.5;
        const dvec2 within = sum_to(centre + width / 2) - sum_to(centre - width / 2);
        if (!std::isnan(row[i])) row[i] = static_cast<float>(within.x / within.y);
    }
}

/// Moves the two rows beside a pole so that cubic interpolation between them gives one height in all columns.
void close_pole(Raster<float>& values, int row, int turn) {
    constexpr float inner = 9.0F / 16;  // Catmull-Rom's weights, midway
    constexpr float outer = -1.0F / 16;
    const Window& window = values.window();
    const auto at_pole = [&](int x) {
        return inner * (values.at(x, row - 1) + values.at(x, row)) +
               outer * (values.at(x, row - 2) + values.at(x, row + 1));
    };
    const int first = window.x + (window.width - turn) / 2;
    double mean = 0;
    for (int x = first; x < first + turn; ++x) mean += double{at_pole(x)} / turn;
    if (std::isnan(mean)) return;
    for (int x = window.x; x < window.x_end(); ++x) {
        const auto shift = static_cast<float>(mean - at_pole(x)) / (2 * inner);
        values.at(x, row - 1) += shift;
        values.at(x, row) += shift;
    }
}

}  // namespace

RowFilter::RowFilter(const Georeference& georeference, const Window& window, int factor)
    : first_row_(window.y) {
    if (!georeference.is_cylindrical()) return;
    turn_ = georeference.size().x / factor;
    const double widest = georeference.wraps() ? turn_ : turn_ / 4.0;
    for (int y = window.y; y < window.y_end(); ++y) {
        // Two boxes of this width blur about as much as one of a pixel's length, and leak far less.
        const double aspect = georeference.aspect_of_row((y + 0.5) * factor);
        widths_.push_back(std::min(0.8 * std::sqrt(std::max(square(aspect) - 1, 0.0)), widest));
        if (widths_.back() > 1) margin_ = std::max(margin_, ceil_int(widths_.back()) + 1);

        const bool has_neighbours = y - 2 >= window.y && y + 1 < window.y_end();
        const bool meets_itself =
            georeference.row_over_pole(y - 1) == y || georeference.row_over_pole(y) == y - 1;
        if (factor == 1 && has_neighbours && meets_itself) rows_below_poles_.push_back(y);
    }
}

void RowFilter::apply(Raster<float>& values) const {
    for (std::size_t i = 0; i < widths_.size(); ++i) {
        if (widths_[i] <= 1) continue;
        for (int pass = 0; pass < 2; ++pass)
            box_filter(values.row(first_row_ + static_cast<int>(i)), widths_[i]);
    }
    for (const int row : rows_below_poles_) {
        if (values.window().width >= turn_) close_pole(values, row, turn_);
    }
}

}  // namespace moonsite
