#include "moonsite/core/fft.h"

#include <fftw3.h>

namespace moonsite {

FftPlan make_plan(const std::function<fftwf_plan_s*()>& planner) {
    // The lock must be FFTW's own, since each plugin has a copy of this code, and a host program may plan
    // too.
    [[maybe_unused]] static const bool is_locked = (fftwf_make_planner_thread_safe(), true);
    return {planner(), fftwf_destroy_plan};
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
