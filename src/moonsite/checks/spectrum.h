// A14: the spectrum of the delivered relief.
#pragma once

#include "moonsite/checks/cores.h"
#include "moonsite/report/check.h"
#include "moonsite/report/plot.h"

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
