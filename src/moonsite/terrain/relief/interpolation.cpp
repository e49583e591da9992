#include "moonsite/terrain/relief/interpolation.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "moonsite/terrain/relief/interpolation.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace moonsite::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

/// The weighted sum of N vectors that lie `step` apart.
template <class D, class T, std::size_t N>
HWY_INLINE auto filtered(D d, const T* first, std::ptrdiff_t step, const std::array<double, N>& weights) {
    auto sum = hn::Zero(d);
#pragma GCC unroll 12
    for (std::size_t i = 0; i < N; ++i, first += step)
        sum = hn::MulAdd(hn::Set(d, static_cast<T>(weights[i])), hn::LoadU(d, first), sum);
    return sum;
}

Raster<float> upsample(const Raster<float>& parent, const Window& window) {
    // Children sit a quarter of a texel either side of their parent's centre.
    static constexpr auto before = lagrange_weights<12>(0.75);
    static constexpr auto after = lagrange_weights<12>(0.25);
    const hn::CappedTag<float, max_lanes> d;
    const int lanes = static_cast<int>(hn::Lanes(d));
    const Window source = parent.window();

    assert(window.x % 2 == 0 && window.y % 2 == 0 && window.width % 2 == 0 && window.height % 2 == 0);

    // Double the columns, and then the rows.
    Raster<float> wide({window.x, source.y, window.width, source.height});
    for (int y = source.y; y < source.y_end(); ++y) {
        for (int x = window.x; x < window.x_end(); x += 2 * lanes) {
            const float* in = &parent.at(x / 2 - 6, y);
            hn::StoreInterleaved2(filtered(d, in, 1, before), filtered(d, in + 1, 1, after), d,
                                  &wide.at(x, y));
        }
    }
    Raster<float> child(window);
    const std::ptrdiff_t stride = wide.stride();
    for (int y = window.y; y < window.y_end(); y += 2) {
        for (int x = window.x; x < window.x_end(); x += lanes) {
            const float* in = &wide.at(x, y / 2 - 6);
            const auto south = filtered(d, in, stride, before);
            const auto north = filtered(d, in + stride, stride, after);
            hn::StoreU(south, d, &child.at(x, y));
            hn::StoreU(north, d, &child.at(x, y + 1));
        }
    }
    return child;
}

Raster<double> resample(const Raster<double>& source, const Grid& from, const Grid& to,
                        const Window& window) {
    struct Taps {
        int first;
        std::array<double, 6> weights;
    };
    const auto taps_at = [](double index) {
        return Taps{floor_int(index) - 2, lagrange_weights<6>(index - floor_int(index))};
    };
    std::vector<Taps> columns;
    columns.reserve(window.width);
    for (int x = window.x; x < window.x_end(); ++x) columns.push_back(taps_at(from.index(to.centre(x, 0)).x));

    // Both passes filter whole vectors: along y, then along x on a band of rows turned on its side.
    const hn::CappedTag<double, max_lanes> d;
    const int lanes = static_cast<int>(hn::Lanes(d));
    const Window in = source.window();
    Raster<double> line({in.x, 0, in.width, 1});
    Raster<double> band({0, in.x, lanes, in.width}, 0.0);
    Raster<double> result(window);
    std::array<double, max_lanes> column{};
    for (int y = window.y; y < window.y_end(); y += lanes) {
        const int rows = std::min(lanes, window.y_end() - y);
        for (int row = 0; row < rows; ++row) {
            const Taps taps = taps_at(from.index(to.centre(0, y + row)).y);
            for (int x = in.x; x < in.x_end(); x += lanes) {
                hn::StoreU(filtered(d, &source.at(x, taps.first), source.stride(), taps.weights), d,
                           &line.at(x, 0));
            }
            for (int x = in.x; x < in.x_end(); ++x) band.at(row, x) = line.at(x, 0);
        }
        for (int x = window.x; x < window.x_end(); ++x) {
            const Taps& taps = columns[x - window.x];
            hn::StoreU(filtered(d, &band.at(0, taps.first), band.stride(), taps.weights), d, column.data());
            for (int row = 0; row < rows; ++row) result.at(x, y + row) = column[row];
        }
    }
    return result;
}

}  // namespace moonsite::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace moonsite {

HWY_EXPORT(upsample);
HWY_EXPORT(resample);

Raster<float> upsample(const Raster<float>& parent, const Window& window) {
    return HWY_DYNAMIC_DISPATCH(upsample)(parent, window);
}

Window resample_source(const Grid& from, const Grid& to, const Window& window) {
    return from.covering(to.bounds(window)).grown(3);
}

Raster<double> resample(const Raster<double>& source, const Grid& from, const Grid& to,
                        const Window& window) {
    return HWY_DYNAMIC_DISPATCH(resample)(source, from, to, window);
}

}  // namespace moonsite
#endif
