#include "moonsite/levels/quantise.h"

#include "moonsite/core/error.h"
#include "moonsite/core/text.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "moonsite/levels/quantise.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace moonsite::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

void quantise(const Sample& sample, const Window& window, double origin_m, double step_m, Tile& tile,
              Image& atlas) {
    // In steps from a multiple of the base's unit near the tile, where floats are precise enough.
    const double near =
        std::floor((sample.ground.at(window.x, window.y) - origin_m) / step_m / steps_per_base);
    const double zero_m = origin_m + near * steps_per_base * step_m;
    const double steps_per_m = 1 / step_m;
    std::array<std::array<float, tile_side>, tile_side> steps;  // NOLINT(*-member-init): filled at once
    // Rounded while still doubles: a float could tip one across a half.
    const auto round_steps = [&](double unit) HWY_ATTR {
        const double big = 0x1.8p52 * unit;
        for (int y = 0; y < tile_side; ++y) {
            const double* ground = &sample.ground.at(window.x, window.y + y);
            const float* rock = &sample.rock_height.at(window.x, window.y + y);
            for (int x = 0; x < tile_side; ++x)
                steps[y][x] = static_cast<float>((ground[x] + rock[x] - zero_m) * steps_per_m + big - big);
        }
    };
    round_steps(1);
    const hn::CappedTag<float, max_lanes> d;
    auto lowest = hn::Set(d, hwy::HighestValue<float>());
    auto highest = hn::Neg(lowest);
    for (int y = 0; y < tile_side; ++y) {
        for (std::size_t x = 0; x < tile_side; x += hn::Lanes(d)) {
            lowest = hn::Min(lowest, hn::LoadU(d, &steps[y][x]));
            highest = hn::Max(highest, hn::LoadU(d, &steps[y][x]));
        }
    }

    const double below = std::floor(hn::GetLane(hn::MinOfLanes(d, lowest)) / steps_per_base);
    const double range = hn::GetLane(hn::MaxOfLanes(d, highest)) - below * steps_per_base;
    const double shift = std::max(std::ceil(std::log2((range + 1) / 65535)), 0.0);
    if (std::abs(near + below) >= max_tile_base || shift > max_tile_shift) {
        throw InputError(
            "the ground is too steep, or too far above or below the site, for a texel of {}; raise "
            "finest_texel_m or move the path",
            format_length(step_m * steps_per_texel));
    }
    tile.base = static_cast<int>(near + below);
    tile.shift = static_cast<int>(shift);
    if (tile.shift > 0) round_steps(std::exp2(shift));

    const hn::Rebind<std::int32_t, decltype(d)> di;
    const hn::Rebind<std::uint8_t, decltype(d)> db;
    const auto offset = hn::Set(d, static_cast<float>(below * steps_per_base));
    const auto scale = hn::Set(d, std::ldexp(1.0F, -tile.shift));
    const auto byte = hn::Set(di, 255);
    for (int y = 0; y < tile_side; ++y) {
        const float* rock = &sample.rock_height.at(window.x, window.y + y);
        std::uint8_t* out = atlas.pixel(tile.slot.x * tile_side, tile.slot.y * tile_side + y);
        for (std::size_t x = 0; x < tile_side; x += hn::Lanes(d)) {
            const auto code = hn::NearestInt((hn::LoadU(d, &steps[y][x]) - offset) * scale);
            const auto mask =
                hn::IfThenElseZero(hn::RebindMask(di, hn::LoadU(d, rock + x) > hn::Zero(d)), byte);
            hn::StoreInterleaved3(hn::DemoteTo(db, hn::ShiftRight<8>(code)), hn::DemoteTo(db, code & byte),
                                  hn::DemoteTo(db, mask), db, out + 3 * x);
        }
    }
}

}  // namespace moonsite::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace moonsite {

HWY_EXPORT(quantise);

void quantise(const Sample& sample, const Window& window, double origin_m, double step_m, Tile& tile,
              Image& atlas) {
    HWY_DYNAMIC_DISPATCH(quantise)(sample, window, origin_m, step_m, tile, atlas);
}

}  // namespace moonsite
#endif
