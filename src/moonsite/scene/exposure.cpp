#include "moonsite/scene/exposure.h"

#include "moonsite/core/parallel.h"
#include "moonsite/photometry/opaque_surface.h"

namespace moonsite {
namespace {

/// What the meter's reading is exposed to: grey 137 of 255.
constexpr double middle_grey = 0.25;

/// The table is even in the square root of the exposed value, as sRGB nearly is, and ends where all is white.
constexpr int display_steps = 8192;
constexpr float white = 4;

const std::vector<std::uint8_t>& display_table() {
    static const std::vector<std::uint8_t> table = [] {
        std::vector<std::uint8_t> codes(display_steps + 1);
        for (int i = 0; i <= display_steps; ++i) {
            const double value = white * square((i + 0.5) / display_steps);
            const double room = 1 - shoulder_from;
            codes[i] = linear_to_srgb(
                value <= shoulder_from ? value : 1 - room * std::exp((shoulder_from - value) / room));
        }
        return codes;
    }();
    return table;
}

/// Rounding can leave a radiance just under 0. That and NaN are black.
std::uint8_t srgb_tone(float value, const std::uint8_t* table) {
    return table[value > 0 ? static_cast<int>(std::sqrt(std::min(1.0F, value / white)) * display_steps) : 0];
}

}  // namespace

void LightMeter::add(const glm::vec3& radiance, double importance) {
    ++pixels_;
    if (radiance.g <= 0) return;
    weights_ += importance * radiance.g;
    weighted_logarithms_ += importance * radiance.g * std::log2(radiance.g);
}

double LightMeter::gain(double expected) const {
    assert(expected > 0);
    constexpr double expected_share = 1e-6;
    const double prior = expected * expected_share * (pixels_ + 1);
    return middle_grey / std::exp2((weighted_logarithms_ + prior * std::log2(expected)) / (weights_ + prior));
}

std::uint8_t openspace_tone(float value) {
    constexpr float exposure = 3.7F;
    constexpr float gamma = 0.95F;
    const float shown =
        std::isnan(value) ? 1 : std::pow(1 - std::exp2(-exposure * std::max(value, 0.0F)), 1 / gamma);
    return static_cast<std::uint8_t>(round_int(255 * shown));
}

std::uint8_t shown_as(float value, Tone tone) {
    return tone == Tone::srgb ? srgb_tone(value, display_table().data()) : openspace_tone(value);
}

void display(const Raster<glm::vec3>& radiance, double gain, Tone tone, Image& image) {
    assert(image.channels == 3 && radiance.window().x == 0 && radiance.window().width == image.width);
    const std::uint8_t* table = display_table().data();
    parallel_for(radiance.window().height, [&](std::size_t row) {
        const int y = radiance.window().y + static_cast<int>(row);
        const float* values = &radiance.at(0, y).r;
        std::uint8_t* codes = image.pixel(0, y);
        const std::span channels(values, image.row_bytes());
        if (tone == Tone::openspace) {
            std::ranges::transform(channels, codes, [&](float value) {
                return openspace_tone(static_cast<float>(value * gain));
            });
        } else {
            std::ranges::transform(channels, codes, [&](float value) {
                return srgb_tone(value * static_cast<float>(gain), table);
            });
        }
    });
}

}  // namespace moonsite
