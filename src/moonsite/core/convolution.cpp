#include "moonsite/core/convolution.h"

#include <fftw3.h>

#include <algorithm>

namespace moonsite {
namespace {

fftwf_complex* as_complex(float* pairs) {
    return reinterpret_cast<fftwf_complex*>(pairs);
}

}  // namespace

Convolution::Convolution(int side, int first_row, int rows)
    : side_(side), first_row_(first_row), stride_(side / 2 + batch) {
    Buffer<float> real(static_cast<std::size_t>(side) * side);
    Buffer<float> pairs(std::size_t{2} * side * stride_);
    fftwf_complex* half = as_complex(pairs.data());
    fftwf_complex* strip = as_complex(real.data());
    rows_forward_ = make_plan([&] {
        return fftwf_plan_many_dft_r2c(1, &side, side, real.data(), nullptr, 1, side, half, nullptr, 1,
                                       stride_, FFTW_ESTIMATE);
    });
    columns_forward_ = make_plan([&] {
        return fftwf_plan_many_dft(1, &side, batch, half, nullptr, stride_, 1, strip, nullptr, 1, side,
                                   FFTW_FORWARD, FFTW_ESTIMATE);
    });
    columns_inverse_ = make_plan([&] {
        return fftwf_plan_many_dft(1, &side, batch, strip, nullptr, 1, side, half, nullptr, stride_, 1,
                                   FFTW_BACKWARD, FFTW_ESTIMATE);
    });
    rows_inverse_ = make_plan([&] {
        return fftwf_plan_many_dft_c2r(1, &side, rows, half, nullptr, 1, stride_, real.data(), nullptr, 1,
                                       side, FFTW_ESTIMATE);
    });
}

void Convolution::apply(std::span<const float> gains, SquareFft::Field& field) const {
    const std::size_t side = side_;
    const std::size_t row_floats = std::size_t{2} * stride_;
    Buffer<float> half(side * row_floats);
    Buffer<float> strip(2 * side * batch);
    fftwf_execute_dft_r2c(rows_forward_.get(), field.data(), as_complex(half.data()));
    for (std::size_t row = 0; row < side; ++row)
        std::fill(&half[row * row_floats + side + 2], half.data() + (row + 1) * row_floats, 0.0F);

    for (std::size_t column = 0; column * side < gains.size(); column += batch) {
        fftwf_execute_dft(columns_forward_.get(), as_complex(&half[2 * column]), as_complex(strip.data()));
        const std::span<const float> part =
            gains.subspan(column * side).first(std::min(batch * side, gains.size() - column * side));
        float* bins = strip.data();
        for (std::size_t i = 0; i < part.size(); ++i) {
            bins[2 * i] *= part[i];
            bins[2 * i + 1] *= part[i];
        }
        fftwf_execute_dft(columns_inverse_.get(), as_complex(strip.data()), as_complex(&half[2 * column]));
    }
    fftwf_execute_dft_c2r(rows_inverse_.get(), as_complex(&half[first_row_ * row_floats]),
                          &field[first_row_ * side]);
}

}  // namespace moonsite
