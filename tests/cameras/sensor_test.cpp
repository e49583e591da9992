#include <cstring>

#include "cameras/rigs.h"
#include "moonsite/sensors/image_sensor.h"

namespace moonsite::testing {
namespace {

constexpr int sensor_side = 128;
const Window sensor_pixels{0, 0, sensor_side, sensor_side};

ImageSensor sensor_of(const std::string& settings) {
    return ImageSensor(load_rig({.settings = {{"sensor", "{bits: 12, vignetting: 0, black_level_dn: 100}"},
                                              {"sensor", "{" + settings + "}"}}})
                           .sensor.value());
}

std::vector<double> values_of(const ImageSensor& sensor, Raster<glm::vec3> radiance, double gain,
                              std::size_t frame) {
    const Image image =
        sensor.expose(std::move(radiance), Lens::with_field(ivec2(sensor_side), 80), gain, {1, 0, frame});
    std::vector<std::uint16_t> values(image.bytes.size() / 2);
    std::memcpy(values.data(), image.bytes.data(), image.bytes.size());
    return {values.begin(), values.end()};
}

/// As EMVA 1288 measures them, from two frames of an even light.
struct FlatField {
    FlatField(const ImageSensor& sensor, double saturation, float radiance = 1) {
        const auto frame = [&](std::size_t number) {
            return values_of(sensor, {sensor_pixels, glm::vec3(radiance)}, saturation, number);
        };
        const std::vector<double> a = frame(0);
        const std::vector<double> b = frame(1);
        const auto count = static_cast<double>(a.size());
        for (std::size_t i = 0; i < a.size(); ++i) mean += (a[i] + b[i]) / 2 / count;
        for (std::size_t i = 0; i < a.size(); ++i) {
            temporal_variance += square(a[i] - b[i]) / 2 / count;
            spatial_variance += (a[i] - mean) * (b[i] - mean) / count;
        }
    }

    double mean = 0;
    double temporal_variance = 0;
    double spatial_variance = 0;
};

}  // namespace

TEST_CASE("The photon transfer curve gives back the gain and the read noise") {
    const auto [gain, read_noise, full_well] =
        GENERATE(table<double, double, double>({{0.25, 8, 15000}, {2, 1.5, 1500}, {12, 0.4, 50}}));
    const ImageSensor sensor = sensor_of(fmt::format(
        "gain_dn_per_e: {}, read_noise_e: {}, full_well_e: {}, prnu: 0.01", gain, read_noise, full_well));
    const FlatField dark(sensor, 0);
    double products = 0;
    double squares = 0;
    for (int step = 1; step <= 6; ++step) {
        const FlatField lit(sensor, step / 10.0);
        CHECK(lit.mean - dark.mean == Approx(gain * full_well * step / 10).epsilon(0.01));
        products += (lit.mean - dark.mean) * (lit.temporal_variance - dark.temporal_variance);
        squares += square(lit.mean - dark.mean);
    }
    const double measured_gain = products / squares;
    const double measured_noise = std::sqrt(dark.temporal_variance - 1 / 12.0) / measured_gain;
    fmt::print("Gain {:.4f} for {}, read noise {:.3f} for {}\n", measured_gain, gain, measured_noise,
               read_noise);
    CHECK(measured_gain == Approx(gain).epsilon(0.05));
    CHECK(measured_noise == Approx(read_noise).epsilon(0.05));
    CHECK(FlatField(sensor, 3).mean == Approx(100 + gain * full_well).epsilon(0.001));
}

TEST_CASE("A sensor's signal follows from its aperture, pixel and time, and its patterns stay put") {
    // 1.37e21 photons / (4 x 10^2) x (10 um)^2 x 0.5 x 1 ms x 0.01 is 1712 electrons.
    const std::string optics = "gain_dn_per_e: 1, f_number: 10, pixel_um: 10, quantum_efficiency: 0.5";
    const auto signal = [&](const std::string& more) {
        const ImageSensor sensor = sensor_of(optics + more);
        return FlatField(sensor, sensor.gain_of(1e-3), 0.01F);
    };
    CHECK(signal("").mean - 100 == Approx(1712).epsilon(0.002));
    CHECK(signal(", colour: true").mean - 100 == Approx(1712 / 3.0).epsilon(0.002));
    CHECK(signal(", dark_current_e_per_s: 1e5").mean - 100 == Approx(1812).epsilon(0.002));
    CHECK(std::sqrt(signal(", prnu: 0.04, dsnu_e: 50").spatial_variance) ==
          Approx(std::hypot(0.04 * 1712, 50)).epsilon(0.03));
    CHECK(FlatField(sensor_of(optics), 2).mean == 4095);
}

TEST_CASE("Blur has the deviation that it is given, and a corner loses what vignetting says") {
    const std::string quiet = "full_well_e: 1e7, read_noise_e: 0, ";
    const double blur_px = GENERATE(0.3, 2.0, 12.0);
    Raster<glm::vec3> line(sensor_pixels, glm::vec3(0));
    std::ranges::fill(line.row(64), glm::vec3(1));
    const std::vector<double> blurred = values_of(sensor_of(quiet + fmt::format("blur_px: {}", blur_px)),
                                                  std::move(line), std::max(blur_px, 1.0), 0);
    double sum = 0;
    double moment = 0;
    for_each_texel(sensor_pixels, [&](int x, int y) {
        sum += blurred[y * sensor_side + x] - 100;
        moment += (blurred[y * sensor_side + x] - 100) * square(y - 64);
    });
    CHECK(std::sqrt(moment / sum) == Approx(blur_px).epsilon(0.02));
    CHECK(sum == Approx(3995 * sensor_side * std::max(blur_px, 1.0)).epsilon(0.01));

    const std::vector<double> even =
        values_of(sensor_of(quiet + "vignetting: 0.4"), {sensor_pixels, glm::vec3(1)}, 0.9, 0);
    CHECK((even[0] - 100) / (even[64 * sensor_side + 64] - 100) == Approx(0.6).epsilon(0.005));
}

}  // namespace moonsite::testing
