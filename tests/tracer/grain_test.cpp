// The soil's grain, as a camera sees it.
#include "moonsite/core/fft.h"
#include "tracer/traced_site.h"

namespace moonsite::testing {
namespace {

TracedSite level_soil() {
    return TracedSite("mare", {"craters.equilibrium=0", "rocks.cover=0", "relief.rms_at_1m_m=0.0001"});
}

/// Through a long lens from 30 m, so that the phase angle is the same all over a patch `width_m` wide.
Scene patch_of(const TracedSite& world, double width_m, ivec2 size, double depression_deg, dvec2 sun) {
    constexpr double distance_m = 30;
    Scene scene = world.scene({0, 0}, 0, {0, -depression_deg}, sun, size);
    scene.camera.eye -= distance_m * scene.camera.axes[2];
    scene.camera.lens = Lens::with_field(size, degrees(2 * std::atan(width_m / 2 / distance_m)));
    return scene;
}

/// The highest circular autocorrelation of a square picture, beyond `least_lag` pixels.
template <class Picture>
double highest_repeat(int side, int least_lag, Picture picture) {
    const SquareFft fft(side);
    SquareFft::Field field = fft.field();
    SquareFft::Spectrum spectrum = fft.spectrum();
    for_each_texel({0, 0, side, side}, [&](int x, int y) { field[y * side + x] = picture(x, y); });
    fft.forward(field, spectrum);
    for (std::complex<float>& value : spectrum.span()) value = std::norm(value);
    spectrum[0] = 0;
    fft.inverse(spectrum, field);
    double highest = 0;
    for_each_texel({0, 0, side, side}, [&](int x, int y) {
        if (std::hypot(std::min(x, side - x), std::min(y, side - y)) > least_lag)
            highest = std::max<double>(highest, field[y * side + x] / field[0]);
    });
    return highest;
}

}  // namespace

TEST_CASE("Level soil is as bright with its grain resolved as without, at any phase angle") {
    const TracedSite world = level_soil();
    struct Case {
        double depression_deg;
        dvec2 sun;
    };
    for (const auto& [depression_deg, sun] :
         {Case{30, {170, 15}}, Case{45, {90, 45}}, Case{30, {90, 15}}, Case{30, {0, 15}}}) {
        const auto brightness = [&, depression = depression_deg, from = sun](int across) {
            const Frame frame =
                world.tracer.render(patch_of(world, 2, {across, across / 2}, depression, from), one_sample);
            double sum = 0;
            for_each_texel(frame.radiance.window(), [&](int x, int y) { sum += frame.radiance.at(x, y).g; });
            return sum / square(across);
        };
        const double unresolved = brightness(16);
        for (const int across : {192, 768}) {
            const double change = brightness(across) / unresolved - 1;
            fmt::print("Sun at {}, {}, pixels of {:.1f} mm: {:+.1f} %\n", sun.x, sun.y, 2000.0 / across,
                       100 * change);
            CHECK(std::abs(change) < 0.05);
        }
    }
}

TEST_CASE("Ten metres of grain, seen from above, do not repeat") {
    const TracedSite world = level_soil();
    constexpr int side = 1280;
    constexpr int per_metre = side / 10;
    const Frame frame = world.tracer.render(patch_of(world, 10, {side, side}, 90, {90, 15}), one_sample);
    const double highest = highest_repeat(side, 4, [&](int x, int y) { return frame.radiance.at(x, y).g; });
    fmt::print("The highest autocorrelation beyond 3 cm is {:.3f}\n", highest);
    CHECK(highest < 0.2);
    // One square, laid over and over, would fail.
    CHECK(highest_repeat(side, 4, [&](int x, int y) {
              return frame.radiance.at(x % (2 * per_metre), y % (2 * per_metre)).g;
          }) > 0.9);
}

TEST_CASE("Grain is fixed to the ground: the same in any window, and in the next octave") {
    const Terrain terrain(load_config({.preset = "highland", .seed = "56"}));
    const Grid fine = Grid::of_octave(-8);
    const Window window{-100'000, 300, 300, 300};
    const Swatch grain = terrain.grain().sample(fine, window);
    const Window part{window.x + 77, window.y + 131, 90, 150};
    const Swatch again = terrain.grain().sample(fine, part);
    for_each_texel(part, [&](int x, int y) { REQUIRE(again.height_m.at(x, y) == grain.height_m.at(x, y)); });

    const auto correlation = [&](int shift) {
        const Swatch coarse = terrain.grain().sample(Grid::of_octave(-7), window.coarsened(2).grown(shift));
        dvec3 sums(0);
        for_each_texel(window, [&](int x, int y) {
            const double a = grain.height_m.at(x, y);
            const double b = coarse.height_m.at((x >> 1) + shift, y >> 1);
            sums += dvec3(a * b, a * a, b * b);
        });
        return sums.x / std::sqrt(sums.y * sums.z);
    };
    CHECK(correlation(0) > 0.85);
    CHECK(correlation(8) < 0.3);
}

}  // namespace moonsite::testing
