#pragma once

#include <algorithm>
#include <cassert>

#include "moonsite/core/grid.h"
#include "moonsite/core/memory.h"

namespace moonsite {

/// No vector loop uses more lanes than this.
inline constexpr int max_lanes = 16;

/// Values over a window, addressed by lattice coordinates. Each row ends in `max_lanes` spare elements, so a
/// vector loop may run past its end and needs no scalar tail.
template <class T>
class Raster {
public:
    Raster() = default;

    /// Uninitialised.
    explicit Raster(const Window& window)
        : window_(window),
          stride_(std::ptrdiff_t{ceil_div(window.width, max_lanes) + 1} * max_lanes),
          values_(static_cast<std::size_t>(stride_ * window.height)) {}

    Raster(const Window& window, T value) : Raster(window) { std::ranges::fill(values_.span(), value); }

    const Window& window() const { return window_; }
    std::ptrdiff_t stride() const { return stride_; }
    bool empty() const { return window_.empty(); }

    T& at(int x, int y) { return values_.data()[offset(x, y)]; }
    const T& at(int x, int y) const { return values_.data()[offset(x, y)]; }
    std::span<T> row(int y) { return {&at(window_.x, y), static_cast<std::size_t>(window_.width)}; }
    std::span<const T> row(int y) const {
        return {&at(window_.x, y), static_cast<std::size_t>(window_.width)};
    }

private:
    std::ptrdiff_t offset(int x, int y) const {
        assert(x >= window_.x && x - window_.x < stride_ && y >= window_.y && y < window_.y_end());
        return (y - window_.y) * stride_ + (x - window_.x);
    }

    Window window_;
    std::ptrdiff_t stride_ = 0;
    Buffer<T> values_;
};

/// Calls `visit(x, y)` for each texel, row by row.
template <class Visit>
void for_each_texel(const Window& window, Visit visit) {
    for (int y = window.y; y < window.y_end(); ++y) {
        for (int x = window.x; x < window.x_end(); ++x) visit(x, y);
    }
}

/// Bilinear interpolation of `value(x, y)` at a fractional lattice index.
template <class Value>
double bilinear(dvec2 index, Value value) {
    const int x = floor_int(index.x);
    const int y = floor_int(index.y);
    const dvec2 f = index - dvec2(x, y);
    const double south = value(x, y) * (1 - f.x) + value(x + 1, y) * f.x;
    const double north = value(x, y + 1) * (1 - f.x) + value(x + 1, y + 1) * f.x;
    return south * (1 - f.y) + north * f.y;
}

}  // namespace moonsite
