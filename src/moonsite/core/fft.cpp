#include "moonsite/core/fft.h"

#include <fftw3.h>

#include <mutex>

namespace moonsite {
namespace {

std::mutex planning;

fftwf_complex* raw(SquareFft::Spectrum& spectrum) {
    return reinterpret_cast<fftwf_complex*>(spectrum.data());
}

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
    forward_ = make_plan(
        [&] { return fftwf_plan_dft_r2c_2d(side, side, real.data(), raw(complex), FFTW_ESTIMATE); });
    inverse_ = make_plan(
        [&] { return fftwf_plan_dft_c2r_2d(side, side, raw(complex), real.data(), FFTW_ESTIMATE); });
}

void SquareFft::forward(Field& in, Spectrum& out) const {
    fftwf_execute_dft_r2c(forward_.get(), in.data(), raw(out));
}

void SquareFft::inverse(Spectrum& in, Field& out) const {
    fftwf_execute_dft_c2r(inverse_.get(), raw(in), out.data());
}

}  // namespace moonsite
