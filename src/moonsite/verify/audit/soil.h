// A02, A04 to A08, C09: the photometric constants, solved again from what they were fitted to.
#pragma once

#include <functional>

#include "moonsite/photometry/hapke.h"
#include "moonsite/verify/report/check.h"

namespace moonsite {

/// On level ground. At an azimuth of 0, light and view are on the same side.
double radiance_factor_at(const Hapke& soil, double incidence_deg, double emission_deg, double azimuth_deg);

/// The radiance factor summed over the disk of a distant sphere, in no particular unit.
double disk_brightness(const Hapke& soil, double phase_deg);

/// A02 and A05 to A08: `soil` against what is known of the set of that name.
std::vector<Check> check_soil(std::string_view set, const Hapke& soil);

/// A04.
Check check_h_function(double w, const std::function<double(double w, double x)>& approximation = h_function);

/// C09: `full_earth` is the irradiance at mean distance from an Earth of that albedo.
Check check_full_earth(double albedo, double full_earth);

}  // namespace moonsite
