#include "moonsite/terrain/features/population.h"

namespace moonsite {

SizeClass::SizeClass(std::uint64_t seed, Layer layer, double low_m, double high_m,
                     const std::function<double(double)>& wider_than)
    : key_(Key(seed, layer).hashed_with(std::ilogb(low_m))),
      id_(id_prefix(layer != Layer::craters, std::ilogb(low_m) + (layer == Layer::ejecta ? 24 : 8))),
      per_m2_(wider_than(low_m) - wider_than(high_m)) {
    // A cell expects 4 to 16 discs: enough to pay for its key, and few enough to rank in six bits.
    cells_ = Grid::of_octave(std::min(std::ilogb(4 / std::sqrt(per_m2_)), 20));
    const double mean = per_m2_ * square(cells_.texel_m);
    double chance = std::exp(-mean);
    for (double sum = chance; sum < 1 - 0x1p-32 && count_cdf_.size() < 63; sum += chance) {
        count_cdf_.push_back(static_cast<std::uint32_t>(sum * 0x1p32));
        chance *= mean / static_cast<double>(count_cdf_.size());
    }

    // Invert the law on a finer table of itself.
    constexpr int knots = 128;
    const double all = wider_than(low_m);
    std::size_t step = 0;
    double below = 0;
    for (int knot = 1; knot <= knots; ++knot) {
        const double width = (high_m - low_m) / knots;
        const double above = (all - wider_than(low_m + knot * width)) / per_m2_ * steps;
        for (; step < steps && static_cast<double>(step) < above; ++step) {
            quantiles_[step] = low_m + width * (knot - (above - static_cast<double>(step)) / (above - below));
        }
        below = above;
    }
    quantiles_.back() = high_m;
}

std::vector<SizeClass> size_classes(std::uint64_t seed, Layer layer, double min_m, double max_m,
                                    const std::function<double(double)>& wider_than) {
    constexpr double none_on_the_moon = 1e-16;
    std::vector<SizeClass> classes;
    for (int octave = std::ilogb(max_m); octave >= std::ilogb(min_m); --octave) {
        const double low = std::max(std::ldexp(1.0, octave), min_m);
        const double high = std::min(std::ldexp(2.0, octave), max_m);
        if (wider_than(low) - wider_than(high) > none_on_the_moon)
            classes.emplace_back(seed, layer, low, high, wider_than);
    }
    return classes;
}

}  // namespace moonsite
