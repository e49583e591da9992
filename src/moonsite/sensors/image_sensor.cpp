#include "moonsite/sensors/image_sensor.h"

#include <cstring>
#include <numeric>
#include <pcg_random.hpp>
#include <random>

#include "moonsite/core/parallel.h"

namespace moonsite {
namespace {

/// From 400 to 700 nm, for a black body of 5772 K that gives 1361 W/m^2.
constexpr double sunlight_photons_per_m2_s = 1.37e21;

/// The noise of one row. The standard library's distributions differ between its implementations.
class RowNoise {
public:
    enum class Kind : std::uint8_t { temporal, fixed_pattern };

    RowNoise(Kind kind, std::uint64_t sensor_seed, const NoiseSeed& seed, int row) {
        const std::array<std::uint64_t, 8> words{static_cast<std::uint64_t>(kind),
                                                 sensor_seed,
                                                 sensor_seed >> 32U,
                                                 seed.camera,
                                                 static_cast<std::uint64_t>(row),
                                                 kind == Kind::temporal ? seed.frame : 0,
                                                 kind == Kind::temporal ? seed.site : 0,
                                                 kind == Kind::temporal ? seed.site >> 32U : 0};
        std::seed_seq sequence(words.begin(), words.end());  // It takes 32 bits of each.
        engine_.seed(sequence);
    }

    /// Marsaglia's polar method, which makes two at a time.
    double normal() {
        has_spare_ = !has_spare_;
        if (!has_spare_) return spare_;
        dvec2 point(1);
        while (glm::dot(point, point) >= 1) point = dvec2{uniform(), uniform()} * 2.0 - 1.0;
        point *= std::sqrt(-2 * std::log(glm::dot(point, point)) / glm::dot(point, point));
        spare_ = point.y;
        return point.x;
    }

    /// By inversion, or for a larger mean from a normal with the first Cornish-Fisher term for its skew.
    double poisson(double mean) {
        constexpr double largest_inverted = 40;
        if (mean > largest_inverted) {
            const double z = normal();
            return std::max(std::round(mean + std::sqrt(mean) * z + (z * z - 1) / 6), 0.0);
        }
        int count = 0;
        for (double chance = std::exp(-mean), left = uniform() - chance; left > 0 && chance > 0;
             left -= chance)
            chance *= mean / ++count;
        return count;
    }

private:
    /// In (0, 1), and never a half.
    double uniform() { return (engine_() + 0.5) * 0x1p-32; }

    pcg32 engine_;
    bool has_spare_ = false;
    double spare_ = 0;
};

/// The weights at 0, 1, 2... pixels of the discrete Gaussian, which unlike samples of the continuous one has
/// the variance that it is given, however narrow. They are Bessel functions, found by Miller's recurrence.
std::vector<float> blur_weights(double deviation_px) {
    const int reach = ceil_int(4 * deviation_px) + 2;
    const int start = 3 * reach;
    std::vector<double> bessel(start + 2, 0);
    bessel[start] = 1;
    for (int n = start; n > 0; --n) bessel[n - 1] = bessel[n + 1] + 2 * n / square(deviation_px) * bessel[n];
    const double sum = 2 * std::accumulate(bessel.begin(), bessel.begin() + reach + 1, 0.0) - bessel[0];
    std::vector<float> weights(reach + 1);
    for (int n = 0; n <= reach; ++n) weights[n] = static_cast<float>(bessel[n] / sum);
    return weights;
}

/// Along one axis. Beyond an edge is its last pixel, or round a panorama the other edge.
Raster<glm::vec3> blurred_along(ivec2 axis, const Raster<glm::vec3>& in, const std::vector<float>& weights,
                                bool wraps) {
    const Window& window = in.window();
    const auto at = [&](ivec2 pixel) -> const glm::vec3& {
        if (wraps) pixel.x -= floor_div(pixel.x, window.width) * window.width;
        return in.at(std::clamp(pixel.x, 0, window.width - 1), std::clamp(pixel.y, 0, window.height - 1));
    };
    Raster<glm::vec3> out(window);
    parallel_for(window.height, [&](std::size_t row) {
        for (ivec2 pixel(0, row); pixel.x < window.width; ++pixel.x) {
            glm::vec3 sum = at(pixel) * weights[0];
            for (int n = 1; n < std::ssize(weights); ++n)
                sum += (at(pixel - axis * n) + at(pixel + axis * n)) * weights[n];
            out.at(pixel.x, pixel.y) = sum;
        }
    });
    return out;
}

/// The cosine-fourth law, 1 / (1 + a r^2)^2, with `a` set by what the furthest corner loses.
class Vignette {
public:
    Vignette(const Lens& lens, dvec2 size, double corner_loss) : centre_(lens.centre_px) {
        const dvec2 corner = glm::max(glm::max(centre_, size - 1.0 - centre_), 1.0);
        if (lens.projection.model() != LensModel::equirectangular)
            a_ = (1 / std::sqrt(1 - corner_loss) - 1) / glm::dot(corner, corner);
    }

    double at(dvec2 pixel) const { return 1 / square(1 + a_ * glm::dot(pixel - centre_, pixel - centre_)); }

private:
    dvec2 centre_;
    double a_ = 0;
};

}  // namespace

double ImageSensor::electrons_per_s() const {
    // A white Lambert surface's image has 1 / 4N^2 of the irradiance that the surface has.
    return sunlight_photons_per_m2_s / (4 * square(config_.f_number)) * square(config_.pixel_um * 1e-6) *
           config_.quantum_efficiency / channels();
}

double ImageSensor::saturation_e() const {
    return std::min(config_.full_well_e, (top_dn() - config_.black_level_dn) / config_.gain_dn_per_e);
}

Image ImageSensor::expose(Raster<glm::vec3> radiance, const Lens& lens, double gain,
                          const NoiseSeed& seed) const {
    const Window window = radiance.window();
    assert(window.x == 0 && window.y == 0);
    constexpr double least_blur_px = 0.01;
    if (config_.blur_px >= least_blur_px) {
        const std::vector<float> weights = blur_weights(config_.blur_px);
        for (const ivec2 axis : {ivec2(1, 0), ivec2(0, 1)})
            radiance =
                blurred_along(axis, radiance, weights, lens.projection.model() == LensModel::equirectangular);
    }

    const Vignette vignette(lens, {window.width, window.height}, config_.vignetting);
    const double electrons_per_radiance = gain * saturation_e();
    const double dark_e = config_.dark_current_e_per_s * exposure_s(gain);
    const double top = top_dn();
    Image image(window.width, window.height, channels() * value_bytes());
    parallel_for(window.height, [&](std::size_t row) {
        const int y = static_cast<int>(row);
        RowNoise noise(RowNoise::Kind::temporal, config_.seed, seed, y);
        RowNoise pattern(RowNoise::Kind::fixed_pattern, config_.seed, seed, y);
        std::uint8_t* next = image.pixel(0, y);
        for (int x = 0; x < window.width; ++x) {
            dvec3 light = dvec3(radiance.at(x, y)) * (electrons_per_radiance * vignette.at({x, y}));
            if (!config_.colour) light.r = (light.r + light.g + light.b) / 3;
            for (int channel = 0; channel < channels(); ++channel, next += value_bytes()) {
                const double response = config_.prnu > 0 ? 1 + config_.prnu * pattern.normal() : 1;
                const double offset_e = config_.dsnu_e > 0 ? config_.dsnu_e * pattern.normal() : 0;
                const double held_e = std::min(
                    noise.poisson(std::max(light[channel] * response, 0.0) + dark_e), config_.full_well_e);
                const double read_e = held_e + offset_e + config_.read_noise_e * noise.normal();
                const auto value = static_cast<std::uint16_t>(
                    round_int(std::clamp(config_.black_level_dn + config_.gain_dn_per_e * read_e, 0.0, top)));
                std::memcpy(next, &value, value_bytes());  // The low byte is first.
            }
        }
    });
    return image;
}

}  // namespace moonsite
