// Gaussian relief with a power-law spectrum, as one band of filtered noise for each octave.
#pragma once

#include "moonsite/config/config.h"
#include "moonsite/core/convolution.h"
#include "moonsite/core/random.h"
#include "moonsite/terrain/relief/block.h"

namespace moonsite {

class Relief {
public:
    static constexpr int kernel_radius = 24;
    static constexpr int fft_side = block_side + 2 * kernel_radius;

    explicit Relief(const Config& config);

    int finest_octave() const { return finest_; }
    int top_octave() const { return top_; }

    /// The law: power per unit area, in m^4, at `frequency` cycles per metre. It rolls off at the outer
    /// scale.
    double power(double frequency) const;

    /// Adds the octave's band to one block's heights, which may have a margin of one texel.
    void add_band(int octave, ivec2 block, Raster<float>& heights) const;

    /// The RMS slope of the octave's band along one axis, by the law.
    double band_slope(int octave) const;

    /// What multiplies each texel of the octave's band, to make smooth flats and rough patches. Its mean
    /// square is about 1, and it is empty where it would be 1 throughout.
    Raster<float> patches(int octave, const Window& window) const;

    /// The RMS height difference over `lag_m` that the kernels give, from `finest_octave` up. Nothing is
    /// random.
    double rms_difference_m(double lag_m, int finest_octave) const;

    const ReliefConfig& law() const { return law_; }

private:
    const std::vector<float>& gains(int octave) const { return gains_[octave - finest_]; }
    Raster<float> kernel(int octave) const;

    ReliefConfig law_;
    Key key_;
    int finest_;
    int top_;
    SquareFft design_fft_{128};
    Convolution convolution_{fft_side};
    std::vector<std::vector<float>> gains_;
};

}  // namespace moonsite
