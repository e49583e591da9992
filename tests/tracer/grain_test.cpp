// The soil's grain, as a camera sees it.
#include "moonsite/core/fft.h"
#include "moonsite/verify/audit/eye_level.h"
#include "tracer/traced_site.h"

namespace moonsite::testing {
namespace {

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
    const Config config = load_config({.preset = "mare", .seed = "31"});
    const Check check = check_grain_brightness(config);
    for (const Measurement& change : check.measurements)
        fmt::print("{:+.1f} {}\n", change.measured, change.what);
    CHECK(check.status() == "pass");

    const auto counted_twice = [](const Terrain& terrain) {
        GroundSource source = terrain_source(terrain);
        source.heights = [sound = source.heights](int level, const Window& texels) {
            std::optional<Sample> sample = sound(level, texels);
            sample->grain_variance = 0;  // so Hapke's roughness keeps what is drawn
            return sample;
        };
        return source;
    };
    CHECK(check_grain_brightness(config, counted_twice).status() == "fail");
}

TEST_CASE("Ten metres of grain, seen from above, do not repeat") {
    const TracedSite world("mare", {"craters.equilibrium=0", "rocks.cover=0", "relief.rms_at_1m_m=0.0001"});
    constexpr int side = 1280;
    constexpr int per_metre = side / 10;
    // Through a long lens, so that the phase angle is the same all over.
    constexpr double height_m = 30;
    Scene scene = world.scene({0, 0}, height_m, {0, -90}, {90, 15}, ivec2(side));
    scene.camera.lens = Lens::with_field(ivec2(side), degrees(2 * std::atan(5 / height_m)));
    const Frame frame = world.tracer.render(scene, one_sample);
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
