#include "moonsite/site/site.h"
#include "support/rasters.h"
#include "support/support.h"

namespace moonsite::testing {
namespace {

struct Agreement {
    double shift_px;
    double bias;  ///< The mean difference over the DEM's standard deviation.
    double slope_correlation;
};

/// Of `ours`, read `offset` columns along, with `dem`.
Agreement agreement(const Raster<double>& ours, const Raster<double>& dem, int offset) {
    const Window inner = dem.window().grown(-4);
    const auto mean = [&](auto value) {
        double sum = 0;
        for_each_texel(inner, [&](int x, int y) { sum += value(x, y); });
        return sum / inner.width / inner.height;
    };
    const auto covariance = [&](auto a, auto b) {
        return mean([&](int x, int y) { return a(x, y) * b(x, y); }) - mean(a) * mean(b);
    };
    const auto real = [&](int x, int y) { return dem.at(x, y); };
    const auto made = [&](int x, int y) { return ours.at(x + offset, y); };
    const auto difference = [&](int x, int y) { return made(x, y) - real(x, y); };
    const auto slope = [](auto height, ivec2 half) {
        return [=](int x, int y) {
            return (height(x + half.x, y + half.y) - height(x - half.x, y - half.y)) / 2;
        };
    };

    // To first order, a shift adds the gradient times the shift.
    const auto gx = slope(real, {1, 0});
    const auto gy = slope(real, {0, 1});
    const glm::dmat2 normal(covariance(gx, gx), covariance(gx, gy), covariance(gx, gy), covariance(gy, gy));
    const dvec2 shift = glm::inverse(normal) * dvec2(covariance(gx, difference), covariance(gy, difference));
    double correlation = 1;
    for (const ivec2 half : {ivec2(2, 0), ivec2(0, 2)}) {
        const auto a = slope(real, half);
        const auto b = slope(made, half);
        correlation =
            std::min(correlation, covariance(a, b) / std::sqrt(covariance(a, a) * covariance(b, b)));
    }
    return {glm::length(shift), std::abs(mean(difference)) / std::sqrt(covariance(real, real)), correlation};
}

}  // namespace

TEST_CASE("A real DEM, exported and warped back by GDAL, is in place and at its height") {
    const fs::path data = reference_data();
    if (data.empty()) return;
    const auto [name, window] = GENERATE(table<std::string, std::string>(
        {{"nac_stereo_asp_1m.tif", "-300,-300,300,300 --resolution 0.25"},
         {"NPC_final_adj_5mpp_surf_piece_2km_2_1.tif", "-1500,-1500,1500,1500 --resolution 1.25"}}));
    const Scratch scratch;
    const fs::path file = data / "dem" / name;
    const auto [preset, forbid_detail] =
        GENERATE(table<std::string, bool>({{"mare", false}, {"mare", true}, {"ct18b1", true}}));
    REQUIRE(run(scratch, fmt::format("gen-terrain --preset {} --dem '{}'{} && "
                                     "stats-check && export-terrain "
                                     "--window {} --out back.tif",
                                     preset == "mare" ? "mare --set levels.quality=0.5" : preset,
                                     file.string(), forbid_detail ? ",detail_below_m=0" : "", window))
                .status == 0);
    const auto dem = open_raster(file);
    const Raster<double> ours = warped_like(*open_raster(scratch / "back.tif"), *dem);

    const Agreement found = agreement(ours, pixels_of(*dem), 0);
    CHECK(found.shift_px < 0.1);
    CHECK(found.bias < 0.01);
    if (forbid_detail) CHECK(found.slope_correlation > 0.95);
    fmt::print("{} on {}: shift {:.4f} px, bias {:.3f} %, slopes correlate {:.4f}\n", preset, name,
               found.shift_px, 100 * found.bias, found.slope_correlation);
    CHECK(agreement(ours, pixels_of(*dem), 1).shift_px == Approx(1).margin(0.1));
}

}  // namespace moonsite::testing
