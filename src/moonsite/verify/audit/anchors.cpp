#include "moonsite/verify/audit/anchors.h"

#include <fmt/format.h>

#include "moonsite/verify/audit/soil.h"
#include "moonsite/verify/report/measure.h"

namespace moonsite {

/// From HapkeLROC.cpp of USGS ISIS3 at commit 7ca57fa9. For ct18b1, its phase function was replaced by
/// Legendre's.
std::vector<IsisValue> isis_values() {
    const Hapke ct18b1 = hapke_set("ct18b1");
    const Hapke mare = hapke_set("lroc_mare");
    const Hapke highland = hapke_set("lroc_highland");
    return {{ct18b1, 0, 0, 0, 0.0947780754},    {ct18b1, 78, 76, 0, 0.0702777939},
            {ct18b1, 70, 45, 30, 0.0207714349}, {mare, 0, 0, 0, 0.114172589},
            {mare, 78, 76, 0, 0.085669766},     {mare, 70, 45, 30, 0.0243965996},
            {highland, 0, 0, 0, 0.251809937},   {highland, 89, 45, 90, 0.00205163181}};
}

/// Kieffer and Stone's 2005 fit (AJ 129, 2887, table 4), without its terms for libration.
std::vector<RoloValue> rolo_values() {
    return {{2, 0.128938}, {5, 0.107186}, {10, 0.088526}, {30, 0.053305}, {60, 0.025277}, {90, 0.010225}};
}

/// From NAIF's CSPICE N0067 with pck00011.tpc: J2000 to IAU_MOON, row by row.
std::vector<OrientationValue> orientation_values() {
    const auto rows = [](const dvec3& x, const dvec3& y, const dvec3& z) {
        return glm::transpose(dmat3(x, y, z));
    };
    return {{-970000000, rows({0.353077099979, 0.867877931306, 0.349463099373},
                              {-0.935594201269, 0.327613188325, 0.131655191269},
                              {-0.000228085144, -0.373440082461, 0.927654274387})},
            {808000000, rows({-0.784295530258, 0.574302644485, 0.234642267622},
                             {-0.620372285900, -0.728657098253, -0.290167296664},
                             {0.004329908036, -0.373142473734, 0.927763949608})}};
}

/// From the same, with JPL's DE421: geometric directions.
std::vector<SkyValue> sky_values() {
    // clang-format off
    return {
        {{0.67409, 23.47298},  parse_utc("2026-10-10T15:30:00"), bearing(91.784919, -71.657997), bearing(283.562404, 70.862506)},
        {{0.67409, 23.47298},  parse_utc("2049-12-31T00:00:00"), bearing(89.122536, 12.984988),  bearing(250.545131, 71.434022)},
        {{-45.4561, 177.5885}, parse_utc("2014-11-21T13:03:57"), bearing(12.886055, 42.795972),  bearing(176.352325, -41.477482)},
        {{-89.46, -137.3},     parse_utc("1998-12-16T01:11:40"), bearing(349.076620, -0.840899), bearing(136.870955, 5.989665)},
        {{-90, 0},             parse_utc("1988-11-30T06:52:08"), bearing(284.184626, 1.561572),  bearing(3.223679, 1.127105)},
    };
    // clang-format on
}

Check check_isis(std::span<const IsisValue> values) {
    WorstError error;
    for (const IsisValue& v : values)
        error.add(radiance_factor_at(v.soil, v.incidence_deg, v.emission_deg, v.azimuth_deg) /
                      v.radiance_factor -
                  1);
    return {"R01",
            "Hapke's model against USGS ISIS",
            {error.up_to(1e-6, fmt::format("relative error in {} values", values.size()), "C++ model")}};
}

Check check_rolo(std::span<const RoloValue> values, const Hapke& mare, const Hapke& ct18b1) {
    const double rolo_at_10 = std::ranges::find(values, 10.0, &RoloValue::phase_deg)->reflectance;
    const auto measure = [&](const Hapke& soil, std::string_view name, double limit_percent) {
        const double scale = rolo_at_10 / disk_brightness(soil, 10);
        WorstError error;
        for (const RoloValue& v : values)
            error.add(100 * (scale * disk_brightness(soil, v.phase_deg) / v.reflectance - 1));
        return error.up_to(limit_percent,
                           fmt::format("% error of {} at {} phases; regression limit", name, values.size()),
                           "C++ model");
    };
    // The limits were set just above the results.
    return {"R02",
            "The disk's phase curve against ROLO",
            {measure(mare, "lroc_mare", 8), measure(ct18b1, "ct18b1", 15)}};
}

Check check_orientation(std::span<const OrientationValue> values) {
    WorstError error;
    for (const OrientationValue& v : values) {
        const dmat3 difference = moon_orientation(v.time) - v.to_moon;
        for (int i = 0; i < 9; ++i) error.add(difference[i / 3][i % 3]);
    }
    return {"A09",
            "The Moon's orientation against SPICE",
            {error.up_to(1e-9, fmt::format("error in {} matrices", values.size()), "C++ model")}};
}

Check check_sky(std::span<const SkyValue> values) {
    WorstError sun;
    WorstError earth;
    for (const SkyValue& v : values) {
        const Sky sky = sky_from_site(SiteFrame(v.place), v.time);
        sun.add(degrees(angle_between(sky.sun, v.sun)));
        earth.add(degrees(angle_between(sky.earth, v.earth)));
    }
    return {"A10",
            "Sun and Earth against SPICE",
            {sun.up_to(0.01, fmt::format("degrees off in {} Suns", values.size()), "C++ model"),
             earth.up_to(0.01, fmt::format("degrees off in {} Earths", values.size()), "C++ model")}};
}

}  // namespace moonsite
