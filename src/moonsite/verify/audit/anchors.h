// R01, R02, A09, A10: the C++ models against values that other people's software and telescopes gave. Each
// check has a handful built in, and the tests pass it the whole table.
#pragma once

#include <span>

#include "moonsite/geo/sky.h"
#include "moonsite/photometry/hapke.h"
#include "moonsite/verify/report/check.h"

namespace moonsite {

struct IsisValue {
    Hapke soil;
    double incidence_deg;
    double emission_deg;
    double azimuth_deg;
    double radiance_factor;
};

/// The whole disk's equivalent reflectance at 554 nm.
struct RoloValue {
    double phase_deg;
    double reflectance;
};

struct OrientationValue {
    Instant time;
    dmat3 to_moon;
};

/// Unit vectors in site axes.
struct SkyValue {
    Place place;
    Instant time;
    dvec3 sun;
    dvec3 earth;
};

std::vector<IsisValue> isis_values();
std::vector<RoloValue> rolo_values();
std::vector<OrientationValue> orientation_values();
std::vector<SkyValue> sky_values();

Check check_isis(std::span<const IsisValue> values);

/// Curves are compared in shape, relative to their value at 10 degrees, which `values` must have.
Check check_rolo(std::span<const RoloValue> values, const Hapke& mare = hapke_set("lroc_mare"),
                 const Hapke& ct18b1 = hapke_set("ct18b1"));

Check check_orientation(std::span<const OrientationValue> values);
Check check_sky(std::span<const SkyValue> values);

}  // namespace moonsite
