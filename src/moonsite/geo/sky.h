// The Sun and the Earth from the Moon: geometric positions, without light time or aberration, as OpenSpace
// has them.
#pragma once

#include "moonsite/geo/frame.h"
#include "moonsite/geo/time.h"
#include "moonsite/photometry/lights.h"

namespace moonsite {

/// Vectors to the two bodies, in metres.
struct Sky {
    dvec3 sun;
    dvec3 earth;
};

/// The part of the Sun's disk that the Earth does not hide: 1, except in an eclipse.
double uneclipsed(const Sky& sky);

/// J2000 axes to Moon-fixed (IAU_MOON) axes.
dmat3 moon_orientation(Instant time);

/// From the Moon's centre, in Moon-fixed axes.
Sky sky_from_centre(Instant time);

/// From the site's origin, in site axes.
Sky sky_from_site(const SiteFrame& frame, Instant time);

}  // namespace moonsite
