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
    constexpr std::uint32_t output_multiplier = 277803737;
    constexpr int mean_sum = 4 * 255 / 2;
    assert(columns % max_lanes == 0);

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
            // Step each column's linear congruential generator.
            const auto state = hn::LoadU(du, &states[c]);
            const auto product = hn::Mul(state, hn::Set(du, multiplier));
            hn::StoreU(hn::Add(product, hn::LoadU(du, &increments[c])), du, &states[c]);

            // PCG's RXS M XS output permutation.
            const auto shift = hn::Add(hn::ShiftRight<28>(state), hn::Set(du, 4));
            const auto word = hn::Mul(hn::Xor(hn::Shr(state, shift), state), hn::Set(du, output_multiplier));
            const auto draw = hn::Xor(hn::ShiftRight<22>(word), word);

            // Sum the draw's four bytes, and centre the sum.
            const auto pairs =
                hn::Add(hn::And(draw, even_bytes), hn::And(hn::ShiftRight<8>(draw), even_bytes));
            const auto sum = hn::Add(hn::And(pairs, hn::Set(du, 0xffff)), hn::ShiftRight<16>(pairs));
            hn::StoreU(hn::ConvertTo(df, hn::Sub(hn::BitCast(di, sum), hn::Set(di, mean_sum))), df, out + c);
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
