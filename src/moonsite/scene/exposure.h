// From radiance to a picture for a display.
#pragma once

#include "moonsite/config/show_config.h"
#include "moonsite/core/image.h"
#include "moonsite/core/raster.h"

namespace moonsite {

/// Measures a picture as a camera's meter does. Each pixel counts by its brightness, so shadow and black sky
/// do not, and the reading changes smoothly with the view.
class LightMeter {
public:
    /// A pixel of `importance` 2 counts as two.
    void add(const glm::vec3& radiance, double importance = 1);

    /// What puts the lit ground at a middle grey. With nothing lit in view, it suits a radiance of
    /// `expected`.
    double gain(double expected) const;

private:
    double pixels_ = 0;
    double weights_ = 0;
    double weighted_logarithms_ = 0;
};

/// Exposed radiance up to this is shown in proportion. A shoulder takes all that is brighter smoothly to
/// white.
inline constexpr double shoulder_from = 0.6;

/// OpenSpace's default curve, for one channel of exposed radiance.
std::uint8_t openspace_tone(float value);

/// One channel of exposed radiance through either curve.
std::uint8_t shown_as(float value, Tone tone);

/// Writes the rows of `radiance` into `image`.
void display(const Raster<glm::vec3>& radiance, double gain, Tone tone, Image& image);

}  // namespace moonsite
