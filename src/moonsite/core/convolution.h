#pragma once

#include "moonsite/core/fft.h"
#include "moonsite/core/raster.h"

namespace moonsite {

/// Convolution of a real square with an even kernel, from any thread. What wraps round its edges is to be
/// thrown away.
///
/// This is Crandall's right-angle convolution. The square's halves become the real and imaginary parts of
/// one complex array, and each row is turned in phase, by up to a right angle, so that the halves run on
/// into each other. It needs only complex transforms, which FFTW does in half the time of its real ones.
class Convolution {
public:
    explicit Convolution(int side);

    /// The response to `kernel`, which is centred on texel 0, 0: `side / 2` values for each of `side`
    /// frequencies along x, in the order of a transform.
    std::vector<float> gains(const Raster<float>& kernel) const;

    /// `field` is `side` rows of `side`.
    void apply(std::span<const float> gains, std::span<float> field) const;

private:
    using Complex = std::complex<float>;

    /// Rows or columns transformed at once, within the first-level cache.
    static constexpr int batch = 8;

    Buffer<Complex> transform_rows(std::span<const float> field) const;

    std::size_t side_;
    std::size_t stride_;  ///< Not a power of two, which would put a column in one set of the cache.
    std::vector<Complex> turns_;
    FftPlan rows_forward_;
    FftPlan columns_forward_;
    FftPlan columns_inverse_;
    FftPlan rows_inverse_;
};

}  // namespace moonsite
