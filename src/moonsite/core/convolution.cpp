#include "moonsite/core/convolution.h"

#include <fftw3.h>

#include "moonsite/core/math.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "moonsite/core/convolution.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace moonsite::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

void join_rows(const float* real, const float* imaginary, std::size_t count, std::complex<float> turn,
               float* pairs) {
    const hn::CappedTag<float, max_lanes> d;
    const auto c = hn::Set(d, turn.real());
    const auto s = hn::Set(d, turn.imag());
    for (std::size_t i = 0; i < count; i += hn::Lanes(d)) {
        const auto a = hn::LoadU(d, real + i);
        const auto b = hn::LoadU(d, imaginary + i);
        hn::StoreInterleaved2(hn::Sub(hn::Mul(a, c), hn::Mul(b, s)), hn::Add(hn::Mul(a, s), hn::Mul(b, c)), d,
                              pairs + 2 * i);
    }
}

void part_rows(const float* pairs, std::size_t count, std::complex<float> turn, float* real,
               float* imaginary) {
    const hn::CappedTag<float, max_lanes> d;
    const auto c = hn::Set(d, turn.real());
    const auto s = hn::Set(d, turn.imag());
    auto a = hn::Zero(d);
    auto b = hn::Zero(d);
    for (std::size_t i = 0; i < count; i += hn::Lanes(d)) {
        hn::LoadInterleaved2(d, pairs + 2 * i, a, b);
        hn::StoreU(hn::Add(hn::Mul(a, c), hn::Mul(b, s)), d, real + i);
        hn::StoreU(hn::Sub(hn::Mul(b, c), hn::Mul(a, s)), d, imaginary + i);
    }
}

void scale_bins(std::span<const float> gains, float* pairs) {
    const hn::CappedTag<float, max_lanes> d;
    auto a = hn::Zero(d);
    auto b = hn::Zero(d);
    for (std::size_t i = 0; i < gains.size(); i += hn::Lanes(d)) {
        const auto gain = hn::LoadU(d, &gains[i]);
        hn::LoadInterleaved2(d, pairs + 2 * i, a, b);
        hn::StoreInterleaved2(hn::Mul(a, gain), hn::Mul(b, gain), d, pairs + 2 * i);
    }
}

}  // namespace moonsite::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace moonsite {
namespace {

HWY_EXPORT(join_rows);
HWY_EXPORT(part_rows);
HWY_EXPORT(scale_bins);

float* as_pairs(std::complex<float>* values) {
    return reinterpret_cast<float*>(values);
}

void execute(const FftPlan& plan, std::complex<float>* in, std::complex<float>* out) {
    fftwf_execute_dft(plan.get(), as_fftw(in), as_fftw(out));
}

}  // namespace

Convolution::Convolution(int side) : side_(side), stride_(side + batch) {
    for (int row = 0; row < side / 2; ++row) turns_.emplace_back(std::polar(1.0, pi * row / side));

    Buffer<Complex> from(turns_.size() * stride_);
    Buffer<Complex> to(from.size());
    // Each end is the distance between a transform's values, and then between transforms.
    const auto plan = [&](int length, ivec2 in, ivec2 out, int sign) {
        return make_plan([&] {
            return fftwf_plan_many_dft(1, &length, batch, as_fftw(from.data()), nullptr, in.x, in.y,
                                       as_fftw(to.data()), nullptr, out.x, out.y, sign, FFTW_ESTIMATE);
        });
    };
    rows_forward_ = plan(side, {1, side}, {1, stride_}, FFTW_FORWARD);
    columns_forward_ = plan(side / 2, {stride_, 1}, {1, side / 2}, FFTW_FORWARD);
    columns_inverse_ = plan(side / 2, {1, side / 2}, {stride_, 1}, FFTW_BACKWARD);
    rows_inverse_ = plan(side, {1, stride_}, {1, side}, FFTW_BACKWARD);
}

Buffer<Convolution::Complex> Convolution::transform_rows(std::span<const float> field) const {
    Buffer<Complex> rows(turns_.size() * stride_);
    Buffer<Complex> strip(batch * side_);
    for (std::size_t first = 0; first < turns_.size(); first += batch) {
        for (std::size_t row = first; row < first + batch; ++row) {
            HWY_DYNAMIC_DISPATCH(join_rows)
            (&field[row * side_], &field[(row + turns_.size()) * side_], side_, turns_[row],
             as_pairs(&strip[(row - first) * side_]));
        }
        execute(rows_forward_, strip.data(), &rows[first * stride_]);
    }
    return rows;
}

std::vector<float> Convolution::gains(const Raster<float>& kernel) const {
    // Rows change sign as they wrap.
    std::vector<float> field(side_ * side_);
    for_each_texel(kernel.window(), [&](int x, int y) {
        field[(y + side_) % side_ * side_ + (x + side_) % side_] = y < 0 ? -kernel.at(x, y) : kernel.at(x, y);
    });
    Buffer<Complex> rows = transform_rows(field);
    Buffer<Complex> bins(side_ * turns_.size());
    for (std::size_t column = 0; column < side_; column += batch)
        execute(columns_forward_, &rows[column], &bins[column * turns_.size()]);
    std::vector<float> gains(bins.size());
    std::ranges::transform(bins.span(), gains.begin(), [](Complex bin) { return bin.real(); });
    return gains;
}

void Convolution::apply(std::span<const float> gains, std::span<float> field) const {
    const std::size_t half = turns_.size();
    Buffer<Complex> rows = transform_rows(field);
    Buffer<Complex> strip(batch * side_);
    for (std::size_t column = 0; column < side_; column += batch) {
        execute(columns_forward_, &rows[column], strip.data());
        HWY_DYNAMIC_DISPATCH(scale_bins)(gains.subspan(column * half, batch * half), as_pairs(strip.data()));
        execute(columns_inverse_, strip.data(), &rows[column]);
    }
    for (std::size_t first = 0; first < half; first += batch) {
        execute(rows_inverse_, &rows[first * stride_], strip.data());
        for (std::size_t row = first; row < first + batch; ++row) {
            HWY_DYNAMIC_DISPATCH(part_rows)
            (as_pairs(&strip[(row - first) * side_]), side_, turns_[row] / static_cast<float>(gains.size()),
             &field[row * side_], &field[(row + half) * side_]);
        }
    }
}

}  // namespace moonsite
#endif
