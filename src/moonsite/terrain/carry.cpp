#include "moonsite/terrain/carry.h"

#include <array>
#include <glm/mat2x2.hpp>
#include <glm/matrix.hpp>

namespace moonsite {
namespace {

constexpr double sigma = 2;

double weight_at(int offset) {
    static const auto weights = [] {
        std::array<double, carry_reach + 1> table{};
        for (int i = 0; i <= carry_reach; ++i)
            table[i] = std::exp(-square(i / sigma) / 2) / (sigma * std::sqrt(2 * pi));
        return table;
    }();
    return weights[std::abs(offset)];
}

/// Gaussian-weighted sums over the known values v near a texel, at offsets (x, y).
struct Moments {
    double one = 0, x = 0, xx = 0, v = 0, vx = 0;
    double y = 0, xy = 0, yy = 0, vy = 0;
};

Moments along_row(const Raster<double>& values, int x, int y) {
    Moments m;
    for (int dx = -carry_reach; dx <= carry_reach; ++dx) {
        const double v = values.at(x + dx, y);
        if (std::isnan(v)) continue;
        const double w = weight_at(dx);
        m.one += w;
        m.x += w * dx;
        m.xx += w * dx * dx;
        m.v += w * v;
        m.vx += w * v * dx;
    }
    return m;
}

void add_row(Moments& m, const Moments& row, int dy) {
    const double w = weight_at(dy);
    m.one += w * row.one;
    m.x += w * row.x;
    m.xx += w * row.xx;
    m.v += w * row.v;
    m.vx += w * row.vx;
    m.y += w * row.one * dy;
    m.xy += w * row.x * dy;
    m.yy += w * row.one * dy * dy;
    m.vy += w * row.v * dy;
}

/// The least-squares plane through the known values, faded by a distance that their total weight implies.
double continued(const Moments& m) {
    const double distance = sigma * std::sqrt(std::max(-2 * std::log(2 * m.one), 0.0));
    const double fade = 1 - smooth_step((distance - 1.5) / 9);
    if (fade == 0) return 0;

    constexpr double damping = 0.3;  // texels squared; keeps the slope finite when the values lie in one line
    const dvec2 centre = dvec2(m.x, m.y) / m.one;
    const double mean = m.v / m.one;
    const glm::dmat2 spread =
        glm::dmat2(m.xx, m.xy, m.xy, m.yy) / m.one - glm::outerProduct(centre, centre) + glm::dmat2(damping);
    const dvec2 slope = glm::inverse(spread) * (dvec2(m.vx, m.vy) / m.one - mean * centre);
    return fade * (mean - glm::dot(slope, centre));
}

/// Counts of known values in any window, from a summed-area table.
class KnownCounts {
public:
    explicit KnownCounts(const Raster<double>& values) : sums_(values.window().grown(1), 0) {
        for_each_texel(values.window(), [&](int x, int y) {
            sums_.at(x + 1, y + 1) = (std::isnan(values.at(x, y)) ? 0 : 1) + sums_.at(x, y + 1) +
                                     sums_.at(x + 1, y) - sums_.at(x, y);
        });
    }

    int in(const Window& w) const {
        return sums_.at(w.x_end(), w.y_end()) - sums_.at(w.x, w.y_end()) - sums_.at(w.x_end(), w.y) +
               sums_.at(w.x, w.y);
    }

private:
    Raster<int> sums_;
};

}  // namespace

void add_carried(const Raster<double>& difference, Raster<float>& heights) {
    const KnownCounts known(difference);
    const Window window = heights.window();
    const int first_row = window.y - carry_reach;
    std::vector<Moments> rows(window.height + 2 * carry_reach);
    for (int x = window.x; x < window.x_end(); ++x) {
        int next_row = first_row;  // of this column's row sums, which are made only where needed
        for (int y = window.y; y < window.y_end(); ++y) {
            if (!std::isnan(difference.at(x, y))) {
                heights.at(x, y) += static_cast<float>(difference.at(x, y));
            } else if (known.in(Window{x, y, 1, 1}.grown(carry_reach)) > 0) {
                for (next_row = std::max(next_row, y - carry_reach); next_row <= y + carry_reach;
                     ++next_row) {
                    rows[next_row - first_row] = along_row(difference, x, next_row);
                }
                Moments moments;
                for (int dy = -carry_reach; dy <= carry_reach; ++dy)
                    add_row(moments, rows[y + dy - first_row], dy);
                heights.at(x, y) += static_cast<float>(continued(moments));
            }
        }
    }
}

}  // namespace moonsite
