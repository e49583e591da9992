// What keeps a crater from looking turned on a lathe. Lumps, slumps and terraces that its home octave can
// hold are part of its shape. Finer ones are the relief of each finer octave, made stronger on and round it.
// All the numbers were chosen by eye, beside photographs from orbit.
#pragma once

#include "moonsite/terrain/craters/craters.h"

namespace moonsite {

/// Those that a lattice of this texel shows. Any two lattices agree on those that both show.
Lumps lumps_of(const Craters& craters, const Crater& crater, double texel_m);

/// The RMS slope that the craters add to each texel of an octave's band of relief; empty if there is none.
Raster<float> rubble_slopes(const Craters& craters, int octave, const Window& window);

}  // namespace moonsite
