#pragma once

#include "moonsite/core/fft.h"

namespace moonsite {

/// Circular convolution of a square with an even kernel, from any thread. It does the work of two transforms
/// of `SquareFft` in half the time: a few columns at once go there and back within the first-level cache, and
/// only the rows that are wanted return.
class Convolution {
public:
    Convolution(int side, int first_row, int rows);

    /// `gains` is the kernel's real spectrum over side^2, as `side` values down each of `side / 2 + 1`
    /// columns.
    void apply(std::span<const float> gains, SquareFft::Field& field) const;

private:
    static constexpr int batch = 8;

    int side_;
    int first_row_;
    int stride_;  ///< Not a power of two, which would put a column in one set of the cache.
    FftPlan rows_forward_;
    FftPlan columns_forward_;
    FftPlan columns_inverse_;
    FftPlan rows_inverse_;
};

}  // namespace moonsite
