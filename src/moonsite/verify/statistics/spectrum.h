// A14: the spectrum of the delivered relief.
#pragma once

#include "moonsite/verify/report/check.h"
#include "moonsite/verify/report/plot.h"
#include "moonsite/verify/statistics/cores.h"

namespace moonsite {

/// The longest wavelength that is statistical everywhere on the site.
double longest_statistical_m(const Terrain& terrain);

struct Spectrum {
    Check bands;
    Check hurst;
    Plot plot;
};

Spectrum check_spectrum(const Terrain& terrain, std::span<const Core> cores);

}  // namespace moonsite
