#include "moonsite/terrain/relief/noise.h"

#include <vector>

#include "moonsite/core/raster.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "moonsite/terrain/relief/noise.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace moonsite::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

void white_noise(Key key, int first_column, int columns, int rows, float* out) {
    const hn::CappedTag<std::uint32_t, max_lanes> du;
    const hn::RebindToSigned<decltype(du)> di;
    const hn::RebindToFloat<decltype(du)> df;
    constexpr std::uint32_t multiplier = 747796405;

    std::vector<std::uint32_t> states(columns);
    std::vector<std::uint32_t> increments(columns);
    for (int c = 0; c < columns; ++c) {
        const std::uint64_t bits = key.hashed_with(first_column + c).bits();
        increments[c] = (static_cast<std::uint32_t>(bits >> 32U) << 1U) | 1U;
        states[c] = (static_cast<std::uint32_t>(bits) + increments[c]) * multiplier + increments[c];
    }

    const auto even_bytes = hn::Set(du, 0x00ff00ff);
    for (int row = 0; row < rows; ++row, out += columns) {
        for (std::size_t c = 0; c < states.size(); c += hn::Lanes(du)) {
            const auto state = hn::LoadU(du, &states[c]);
            hn::StoreU(state * hn::Set(du, multiplier) + hn::LoadU(du, &increments[c]), du, &states[c]);

            // PCG's RXS M XS output permutation.
            const auto word =
                (hn::Shr(state, hn::ShiftRight<28>(state) + hn::Set(du, 4)) ^ state) * hn::Set(du, 277803737);
            const auto draw = hn::ShiftRight<22>(word) ^ word;

            const auto pairs = (draw & even_bytes) + (hn::ShiftRight<8>(draw) & even_bytes);
            const auto sum = (pairs & hn::Set(du, 0xffff)) + hn::ShiftRight<16>(pairs);
            hn::StoreU(hn::ConvertTo(df, hn::BitCast(di, sum) - hn::Set(di, 510)), df, out + c);
        }
    }
}

}  // namespace moonsite::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace moonsite {

HWY_EXPORT(white_noise);

void white_noise(Key key, int first_column, int columns, int rows, float* out) {
    HWY_DYNAMIC_DISPATCH(white_noise)(key, first_column, columns, rows, out);
}

}  // namespace moonsite
#endif
