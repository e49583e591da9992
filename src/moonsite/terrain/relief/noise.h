#pragma once

#include <cstddef>

#include "moonsite/core/random.h"

namespace moonsite {

/// The variance of each value that `white_noise` writes.
inline constexpr double noise_variance = 4 * (256.0 * 256 - 1) / 12;

/// Fills `rows` rows of `columns` values, a multiple of 16, with white noise of zero mean.
///
/// Column c is the stream of pcg-cpp's `pcg32_once_insecure`, seeded with the low and high halves of
/// `key.hashed_with(first_column + c)`. That member of the family has 32 bits of state, so a vector lane can
/// hold it. A value is the centred sum of a draw's four bytes; filtering makes the rest of the way to a
/// Gaussian.
void white_noise(Key key, int first_column, int columns, int rows, float* out);

}  // namespace moonsite
