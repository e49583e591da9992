#pragma once

#include <complex>
#include <functional>
#include <memory>

#include "moonsite/core/memory.h"

struct fftwf_plan_s;

namespace moonsite {

using FftPlan = std::shared_ptr<fftwf_plan_s>;

/// FFTW's complex type is an array of two floats.
inline auto as_fftw(std::complex<float>* values) {
    return reinterpret_cast<float(*)[2]>(values);  // NOLINT(*-c-arrays)
}

/// FFTW makes and destroys one plan at a time; this sees to both.
FftPlan make_plan(const std::function<fftwf_plan_s*()>& planner);

/// Unnormalised two-dimensional transforms of a real square, usable from any thread. Plans are estimated,
/// never measured: timing could choose another algorithm on each run, and with it other rounding.
class SquareFft {
public:
    using Field = Buffer<float>;                   ///< `side` rows of `side`.
    using Spectrum = Buffer<std::complex<float>>;  ///< `side` rows of `columns()`.

    explicit SquareFft(int side);

    int side() const { return side_; }
    int columns() const { return side_ / 2 + 1; }
    Field field() const { return Field(static_cast<std::size_t>(side_) * side_); }
    Spectrum spectrum() const { return Spectrum(static_cast<std::size_t>(side_) * columns()); }

    /// Cycles per sample of a row or column of the spectrum.
    double frequency(int index) const {
        return static_cast<double>(2 * index <= side_ ? index : index - side_) / side_;
    }

    void forward(Field& in, Spectrum& out) const;

    /// Overwrites `in`.
    void inverse(Spectrum& in, Field& out) const;

private:
    int side_;
    FftPlan forward_;
    FftPlan inverse_;
};

}  // namespace moonsite
