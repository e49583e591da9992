// Lattices and their windows. Values sit at texel centres everywhere: texel i spans [i, i + 1) texels.
#pragma once

#include <vector>

#include "moonsite/core/math.h"

namespace moonsite {

/// A rectangle of the map, in metres; closed below and open above.
struct Bounds {
    dvec2 min{0};
    dvec2 max{0};

    dvec2 size() const { return max - min; }
    dvec2 centre() const { return (min + max) / 2.0; }
    double area() const { return size().x * size().y; }
    Bounds grown(double margin) const { return {min - margin, max + margin}; }
    bool contains(dvec2 p) const { return p.x >= min.x && p.x < max.x && p.y >= min.y && p.y < max.y; }
    bool contains(const Bounds& b) const {
        return b.min.x >= min.x && b.max.x <= max.x && b.min.y >= min.y && b.max.y <= max.y;
    }
    static Bounds around(dvec2 centre, double radius) { return {centre - radius, centre + radius}; }
};

/// A rectangle of texels: x runs east and y north.
struct Window {
    int x = 0;
    int y = 0;
    int width = 0;
    int height = 0;

    int x_end() const { return x + width; }
    int y_end() const { return y + height; }
    bool empty() const { return width <= 0 || height <= 0; }
    bool contains(int i, int j) const { return i >= x && i < x_end() && j >= y && j < y_end(); }
    Window grown(int margin) const {
        return {x - margin, y - margin, width + 2 * margin, height + 2 * margin};
    }
    bool operator==(const Window&) const = default;

    static Window between(int x0, int y0, int x1, int y1) { return {x0, y0, x1 - x0, y1 - y0}; }

    Window clipped(const Window& o) const {
        return between(std::max(x, o.x), std::max(y, o.y), std::min(x_end(), o.x_end()),
                       std::min(y_end(), o.y_end()));
    }

    /// The least window that holds both. An empty `o` adds nothing.
    Window joined(const Window& o) const {
        if (o.empty()) return *this;
        return between(std::min(x, o.x), std::min(y, o.y), std::max(x_end(), o.x_end()),
                       std::max(y_end(), o.y_end()));
    }

    /// The cells, `side` texels wide, that this window touches.
    Window coarsened(int side) const {
        return between(floor_div(x, side), floor_div(y, side), ceil_div(x_end(), side),
                       ceil_div(y_end(), side));
    }

    /// Pieces of at most `side` by `side` texels, row by row from the south-west corner.
    std::vector<Window> split(int side) const {
        std::vector<Window> pieces;
        for (int j = y; j < y_end(); j += side) {
            for (int i = x; i < x_end(); i += side) pieces.push_back(clipped({i, j, side, side}));
        }
        return pieces;
    }
};

/// An unbounded square lattice on the map.
struct Grid {
    double texel_m = 1;
    dvec2 phase{0};  ///< How far, in texels, the lattice is shifted from the origin.

    static Grid of_octave(int octave) { return {std::ldexp(1.0, octave)}; }
    bool operator==(const Grid&) const = default;

    dvec2 centre(int i, int j) const { return (dvec2(i, j) + 0.5 + phase) * texel_m; }

    /// The inverse of `centre`: whole numbers at texel centres.
    dvec2 index(dvec2 position) const { return position / texel_m - phase - 0.5; }

    Bounds bounds(const Window& w) const {
        return {(dvec2(w.x, w.y) + phase) * texel_m, (dvec2(w.x_end(), w.y_end()) + phase) * texel_m};
    }

    /// The texels that `area` touches.
    Window covering(const Bounds& area) const {
        const dvec2 low = area.min / texel_m - phase;
        const dvec2 high = area.max / texel_m - phase;
        return Window::between(floor_int(low.x), floor_int(low.y), ceil_int(high.x), ceil_int(high.y));
    }
};

}  // namespace moonsite
