#include "moonsite/core/fft.h"

#include <fftw3.h>

#include <mutex>

namespace moonsite {
namespace {

std::mutex planning;

}  // namespace

FftPlan make_plan(const std::function<fftwf_plan_s*()>& planner) {
    const std::scoped_lock lock(planning);
    return {planner(), [](fftwf_plan plan) {
                const std::scoped_lock again(planning);
                fftwf_destroy_plan(plan);
            }};
}

SquareFft::SquareFft(int side) : side_(side) {
    Field real = field();
    Spectrum complex = spectrum();
    forward_ = make_plan([&] {
        return fftwf_plan_dft_r2c_2d(side, side, real.data(), as_fftw(complex.data()), FFTW_ESTIMATE);
    });
    inverse_ = make_plan([&] {
        return fftwf_plan_dft_c2r_2d(side, side, as_fftw(complex.data()), real.data(), FFTW_ESTIMATE);
    });
}

void SquareFft::forward(Field& in, Spectrum& out) const {
    fftwf_execute_dft_r2c(forward_.get(), in.data(), as_fftw(out.data()));
}

void SquareFft::inverse(Spectrum& in, Field& out) const {
    fftwf_execute_dft_c2r(inverse_.get(), as_fftw(in.data()), out.data());
}

}  // namespace moonsite
