// Craters that are not polished, and ground that is not evenly rough.
#include "moonsite/terrain/terrain.h"
#include "moonsite/verify/statistics/statistics.h"
#include "support/support.h"

namespace moonsite::testing {
namespace {

/// One crater at the origin of ground without others.
class LoneCrater {
public:
    LoneCrater(double diameter_m, double wear, std::vector<std::string> settings, double texels = 128)
        : radius_m_(diameter_m / 2), grid_{std::exp2(std::ilogb(diameter_m / texels))} {
        const Scratch scratch;
        const std::string csv = fmt::format("x_m,y_m,diameter_m,wear\n0,0,{},{}\n", diameter_m, wear);
        settings.insert(settings.end(),
                        {"craters.equilibrium=0", "craters.irregularity=0", "globe.through_site=false",
                         "features.craters=" + scratch.write("crater.csv", csv).string()});
        const Window window = grid_.covering(Bounds::around({0, 0}, 3 * radius_m_));
        heights_ = Terrain(load_config({.settings = settings}))
                       .sample(grid_, window, {.ground = true, .grain = false, .fillets = false})
                       .ground;
    }

    /// In radii.
    double height(double radii, double azimuth_deg) const {
        const dvec2 position = radii * radius_m_ * dvec2(bearing(azimuth_deg, 0));
        return bilinear(grid_.index(position), [&](int x, int y) { return heights_.at(x, y); }) / radius_m_;
    }

    /// The RMS change of slope round a circle, over steps of this many degrees.
    double bend(double radii, int step_deg) const {
        Mean squares;
        for (int azimuth = 0; azimuth < 360; ++azimuth)
            squares.add(square(height(radii, azimuth - step_deg) - 2 * height(radii, azimuth) +
                               height(radii, azimuth + step_deg)));
        return std::sqrt(squares.value()) / (radii * radians(1.0 * step_deg));
    }

    double mean_height(double radii) const {
        Mean mean;
        for (int azimuth = 0; azimuth < 360; ++azimuth) mean.add(height(radii, azimuth));
        return mean.value();
    }

private:
    double radius_m_;
    Grid grid_;
    Raster<double> heights_;
};

constexpr const char* no_relief = "relief.rms_at_1m_m=0";
constexpr const char* not_rugged = "craters.ruggedness=0";
constexpr const char* no_slumps = "craters.slumping=0";

}  // namespace

TEST_CASE("A young crater has a ragged rim and keeps its depth, and wear smooths it") {
    const double diameter_m = GENERATE(2.0, 30.0);
    const LoneCrater polished(diameter_m, 0.0005, {no_relief, not_rugged});
    const LoneCrater ragged(diameter_m, 0.0005, {no_relief});
    CHECK(polished.bend(1, 10) < 0.005);
    CHECK(ragged.bend(1, 10) > 0.025);
    CHECK(LoneCrater(diameter_m, 0.02, {no_relief}).bend(1, 10) < 0.3 * ragged.bend(1, 10));
    const auto depth = [](const LoneCrater& crater) { return crater.mean_height(1) - crater.height(0, 0); };
    CHECK(depth(ragged) == Approx(depth(polished)).epsilon(0.05));
}

TEST_CASE("A coarser lattice shows the same lumps") {
    const LoneCrater fine(30, 0.0005, {no_relief});
    const LoneCrater coarse(30, 0.0005, {no_relief}, 24);
    const auto lump = [](const LoneCrater& crater, int azimuth) {
        return crater.height(0.8, azimuth) - crater.mean_height(0.8);
    };
    double lumps = 0;
    double differences = 0;
    for (int azimuth = 0; azimuth < 360; azimuth += 5) {
        lumps += square(lump(fine, azimuth));
        differences += square(lump(fine, azimuth) - lump(coarse, azimuth));
    }
    CHECK(differences < 0.25 * lumps);
}

TEST_CASE("A young crater's ejecta is hummocky, and the ground beyond is not") {
    const LoneCrater polished(400, 0.0005, {not_rugged, no_slumps}, 256);
    const LoneCrater rugged(400, 0.0005, {no_slumps}, 256);
    CHECK(rugged.bend(1.3, 1) > 1.3 * polished.bend(1.3, 1));
    CHECK(rugged.bend(2.8, 1) == Approx(polished.bend(2.8, 1)).epsilon(0.01));
}

TEST_CASE("Large craters slump, and complex ones have terraces") {
    CHECK(LoneCrater(60, 0.001, {no_relief, not_rugged}).bend(0.9, 10) < 0.005);
    CHECK(LoneCrater(3000, 0.001, {no_relief, not_rugged}).bend(0.9, 10) > 0.02);

    const auto treads = [](const LoneCrater& crater) {
        Mean count;
        for (int azimuth = 0; azimuth < 360; azimuth += 10) {
            const auto rise = [&](int step) {
                return crater.height(0.02 * step + 0.02, azimuth) - crater.height(0.02 * step, azimuth);
            };
            int gentlest = 0;
            for (int step = 28; step < 47; ++step)
                gentlest +=
                    rise(step) < std::min(rise(step - 1), rise(step + 1)) && rise(step) < 0.5 * rise(step + 3)
                        ? 1
                        : 0;
            count.add(gentlest);
        }
        return count.value();
    };
    CHECK(treads(LoneCrater(40e3, 0.0003, {no_relief, not_rugged, no_slumps})) == 0);
    CHECK(treads(LoneCrater(40e3, 0.0003, {no_relief, not_rugged})) > 1.5);
}

TEST_CASE("Patches share the relief out unevenly, and keep its power") {
    const Relief relief(load_config({}));
    const Raster<float> gains = relief.patches(2, {0, 0, 1600, 1600});
    Mean power;
    Mean smooth_share;
    for_each_texel(gains.window(), [&](int x, int y) {
        power.add(square(gains.at(x, y)));
        smooth_share.add(gains.at(x, y) < 0.5 ? 1 : 0);
    });
    CHECK(power.value() == Approx(1).epsilon(0.1));
    CHECK(smooth_share.value() == Approx(0.138).margin(0.03));  // of a log-normal with a sigma of 0.45
    CHECK(Relief(load_config({.preset = "ct18b1"})).patches(2, {0, 0, 16, 16}).empty());
}

}  // namespace moonsite::testing
