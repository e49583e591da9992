#include "moonsite/terrain/rocks/ejecta.h"

namespace moonsite {
namespace {

struct Blanket {
    dvec2 centre;
    double radius_m;
    double blockiness;
    double largest_m;

    /// Densest on the rim, a twentieth of that on the floor, and falling by e in 0.7 radii outside (NASA's
    /// synthterrain). The largest blocks fall nearest.
    double density(const Disc& block) const {
        const double x = glm::distance(block.position, centre) / radius_m;
        if (x >= Ejecta::reach_radii) return 0;
        const double radial = x < 1 ? 0.05 + 0.95 * square(x * x)
                                    : std::exp((1 - x) / 0.7) * smooth_step(Ejecta::reach_radii - x);
        return blockiness * radial * smooth_step(2 - 2 * block.diameter_m * std::max(x, 1.0) / largest_m);
    }
};

}  // namespace

Ejecta::Ejecta(const Config& config, const Craters& craters)
    : craters_(&craters), from_m_(config.rocks.ejecta_from_m) {
    // N = K / D^2 covers (pi / 2) K ln 2 in each octave.
    const double k = config.rocks.ejecta_cover / (pi / 2 * std::numbers::ln2);
    classes_ = size_classes(config.seed, Layer::ejecta, std::max(config.rocks.min_diameter_m, 1.0 / 16),
                            config.rocks.max_diameter_m, [&](double d) { return k / square(d); });
}

double Ejecta::blockiness(const Crater& crater) const {
    // Half of all blocks are ground down in 60 Myr, and none is left by 300 (Basilevsky et al. 2013).
    constexpr double last_myr = 300;
    const double freshness = crater.freshness(0.012);
    if (freshness == 0 || crater.age_myr >= last_myr) return 0;
    const double left = (std::exp2(-crater.age_myr / 60) - 1.0 / 32) / (1 - 1.0 / 32);
    return left * freshness * smooth_step((crater.diameter_m / from_m_ - 1) / 2);
}

double Ejecta::largest_block_m(const Crater& crater) {
    return 0.15 * std::pow(crater.diameter_m, 0.66);
}

void Ejecta::for_each_near(const Bounds& area, double reach, double min_diameter_m,
                           const std::function<void(const Disc&)>& visit) const {
    if (classes_.empty() || classes_[0].high_m() <= min_diameter_m) return;
    std::vector<Blanket> blankets;
    craters_->for_each_near(
        area.grown(reach * classes_[0].high_m() / 2), reach_radii, from_m_, [&](const Crater& crater) {
            if (const double b = blockiness(crater); b > 0)
                blankets.push_back({crater.position, crater.radius_m(), b, largest_block_m(crater)});
        });
    for (const SizeClass& sizes : classes_) {
        if (sizes.high_m() <= min_diameter_m) break;
        const Bounds near = area.grown(reach * sizes.high_m() / 2);
        for (const Blanket& blanket : blankets) {
            const Bounds box = Bounds::around(blanket.centre, reach_radii * blanket.radius_m);
            const Bounds shared{glm::max(box.min, near.min), glm::min(box.max, near.max)};
            if (blanket.largest_m <= sizes.low_m() || shared.size().x <= 0 || shared.size().y <= 0) continue;
            sizes.for_each(shared, [&](const Disc& block) {
                const auto calls_for = [&](const Blanket& b) {
                    return block.variates[1] < b.blockiness && block.variates[1] < b.density(block);
                };
                if (calls_for(blanket) && std::none_of<const Blanket*>(blankets.data(), &blanket, calls_for))
                    visit(block);
            });
        }
    }
}

}  // namespace moonsite
