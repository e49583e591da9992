#include "moonsite/terrain/relief/extrapolate.h"

#include <glm/mat2x2.hpp>
#include <glm/matrix.hpp>

namespace moonsite {
namespace {

/// Gaussian-weighted sums over the known values v near a texel, at offsets (x, y).
struct Moments {
    double one = 0, x = 0, xx = 0, v = 0, vx = 0;
    double y = 0, xy = 0, yy = 0, vy = 0;
};

/// Least-squares planes through the known values round each texel.
class PlaneFit {
public:
    PlaneFit(double sigma, int reach) : sigma_(sigma), reach_(reach) {
        for (int i = 0; i <= reach; ++i)
            weights_.push_back(std::exp(-square(i / sigma) / 2) / (sigma * std::sqrt(2 * pi)));
    }

    int reach() const { return reach_; }

    /// Calls `take(x, y, fitted)` for each texel of `window` that is `wanted`. The fit fades to 0 away from
    /// the values.
    template <class Wanted, class Take>
    void sweep(const Raster<double>& values, const Window& window, Wanted wanted, Take take) const {
        const int first_row = window.y - reach_;
        std::vector<Moments> rows(window.height + 2 * reach_);
        for (int x = window.x; x < window.x_end(); ++x) {
            int next_row = first_row;  // of this column's row sums, which are made only where needed
            for (int y = window.y; y < window.y_end(); ++y) {
                if (!wanted(x, y)) continue;
                for (next_row = std::max(next_row, y - reach_); next_row <= y + reach_; ++next_row)
                    rows[next_row - first_row] = along_row(values, x, next_row);
                Moments moments;
                for (int dy = -reach_; dy <= reach_; ++dy) add_row(moments, rows[y + dy - first_row], dy);
                take(x, y, faded_plane(moments));
            }
        }
    }

private:
    Moments along_row(const Raster<double>& values, int x, int y) const {
        Moments m;
        for (int dx = -reach_; dx <= reach_; ++dx) {
            const double v = values.at(x + dx, y);
            if (std::isnan(v)) continue;
            const double w = weights_[std::abs(dx)];
            m.one += w;
            m.x += w * dx;
            m.xx += w * dx * dx;
            m.v += w * v;
            m.vx += w * v * dx;
        }
        return m;
    }

    void add_row(Moments& m, const Moments& row, int dy) const {
        const double w = weights_[std::abs(dy)];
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

    double faded_plane(const Moments& m) const {
        // The total weight says how many sigmas away the values are.
        const double sigmas = std::sqrt(std::max(-2 * std::log(2 * m.one), 0.0));
        const double fade = 1 - smooth_step((sigmas - 0.75) / 4.5);
        if (fade == 0) return 0;

        const double damping =
            0.05 * square(sigma_);  // keeps the slope finite when the values lie in one line
        const dvec2 centre = dvec2(m.x, m.y) / m.one;
        const double mean = m.v / m.one;
        const glm::dmat2 spread = glm::dmat2(m.xx, m.xy, m.xy, m.yy) / m.one -
                                  glm::outerProduct(centre, centre) + glm::dmat2(damping);
        const dvec2 slope = glm::inverse(spread) * (dvec2(m.vx, m.vy) / m.one - mean * centre);
        return fade * (mean - glm::dot(slope, centre));
    }

    double sigma_;
    int reach_;
    std::vector<double> weights_;
};

/// Counts of known values round any texel, from a summed-area table.
class KnownCounts {
public:
    explicit KnownCounts(const Raster<double>& values) : sums_(values.window().grown(1), 0) {
        for_each_texel(values.window(), [&](int x, int y) {
            sums_.at(x + 1, y + 1) = (std::isnan(values.at(x, y)) ? 0 : 1) + sums_.at(x, y + 1) +
                                     sums_.at(x + 1, y) - sums_.at(x, y);
        });
    }

    int within(int reach, int x, int y) const {
        const Window w = Window{x, y, 1, 1}.grown(reach);
        return sums_.at(w.x_end(), w.y_end()) - sums_.at(w.x, w.y_end()) - sums_.at(w.x_end(), w.y) +
               sums_.at(w.x, w.y);
    }

private:
    Raster<int> sums_;
};

}  // namespace

void add_extrapolated(const Raster<double>& difference, Raster<float>& heights) {
    // A broad fit carries the trend. It misses the last known values a little, and a narrow fit carries what
    // it missed.
    const PlaneFit broad(2, 11);
    const PlaneFit narrow(0.75, extrapolation_reach - broad.reach());
    const KnownCounts known(difference);
    const Window window = heights.window();
    const auto is_known = [&](int x, int y) { return !std::isnan(difference.at(x, y)); };
    const auto add = [&](int x, int y, double value) { heights.at(x, y) += static_cast<float>(value); };

    Raster<double> missed(window.grown(narrow.reach()), std::nan(""));
    const auto near_edge = [&](int x, int y) {
        if (is_known(x, y)) return known.within(narrow.reach(), x, y) < square(2 * narrow.reach() + 1);
        return window.contains(x, y) && known.within(broad.reach(), x, y) > 0;
    };
    broad.sweep(difference, missed.window(), near_edge, [&](int x, int y, double fitted) {
        missed.at(x, y) = difference.at(x, y) - fitted;
        if (!is_known(x, y)) add(x, y, fitted);
    });
    narrow.sweep(
        missed, window,
        [&](int x, int y) { return !is_known(x, y) && known.within(narrow.reach(), x, y) > 0; }, add);
    for_each_texel(window, [&](int x, int y) { add(x, y, is_known(x, y) ? difference.at(x, y) : 0); });
}

}  // namespace moonsite
