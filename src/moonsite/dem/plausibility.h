// Whether values can be the Moon's heights in metres. Each refusal advises the option that gives the right
// ground if the likeliest cause is the true one.
#pragma once

#include "moonsite/dem/pixel_sample.h"

namespace moonsite {

// LOLA's extremes are -9129 and 10786 m.
inline constexpr double deepest_m = -9600;
inline constexpr double tallest_m = 11300;

/// Throws InputError if `heights`, read with no scale from the user, look like a photograph, a slope map, or
/// heights in another unit.
void check_relief(const Tiles& tiles, const PixelSample& heights, double rounding_step_m);

/// For stored values from `lowest` to `highest`, which `encoding` takes beyond the Moon's heights. `sample`
/// holds typical stored values.
[[noreturn]] void refuse_range(const Tiles& tiles, const Encoding& encoding,
                               const std::vector<double>& sample, double lowest, double highest);

}  // namespace moonsite
