#include "moonsite/verify/audit/soil.h"

#include "moonsite/core/raster.h"
#include "moonsite/geo/frame.h"
#include "moonsite/verify/report/measure.h"

namespace moonsite {
namespace {

constexpr const char* on_model = "C++ model";

double root_between(double low, double high, const std::function<double(double)>& f) {
    const bool positive_at_low = f(low) > 0;
    for (int i = 0; i < 24; ++i)
        ((f((low + high) / 2) > 0) == positive_at_low ? low : high) = (low + high) / 2;
    return low;
}

Hapke with(Hapke soil, double Hapke::* parameter, double value) {
    soil.*parameter = value;
    return soil;
}

/// What coherent backscatter adds, as a fraction.
double coherent_peak(const Hapke& soil, double phase_deg) {
    return radiance_factor_at(soil, 0, phase_deg, 0) /
               radiance_factor_at(with(soil, &Hapke::bc0, 0), 0, phase_deg, 0) -
           1;
}

double surge(const Hapke& soil) {
    return disk_brightness(soil, 0) / disk_brightness(soil, 4);
}

Measurement relative(std::string what, double measured, double expected, double share) {
    return Measurement::within(std::move(what), on_model, measured, expected, share * expected);
}

}  // namespace

double radiance_factor_at(const Hapke& soil, double incidence_deg, double emission_deg, double azimuth_deg) {
    return radiance_factor(soil, {0, 0, 1}, bearing(0, 90 - incidence_deg),
                           bearing(azimuth_deg, 90 - emission_deg));
}

double disk_brightness(const Hapke& soil, double phase_deg) {
    const dvec3 light = direction_of({0, phase_deg});
    double sum = 0;
    for_each_texel({-90, 0, 180, 45}, [&](int i, int j) {
        const dvec3 normal = direction_of({2 * j + 1.0, i + 0.5});
        sum += radiance_factor(soil, normal, light, {1, 0, 0}) * normal.x * std::hypot(normal.x, normal.y);
    });
    return sum;
}

std::vector<Check> check_soil(std::string_view set, const Hapke& soil) {
    const std::string because = "only the ct18b1 set was made this way";
    Check widths{"A02", "Opposition widths, solved again", {}, because};
    Check albedo{"A05", "Normal albedo"};
    Check disk{"A06", "The disk's surge from 4° to 0°"};
    Check peak{"A07", "The coherent peak", {}, "this set has no coherent backscatter"};
    Check amplitude{"A08", "Shadow hiding's amplitude", {}, because};
    if (set != "ct18b1") {
        albedo.measurements = {set == "lroc_highland"
                                   ? Measurement{"I/F", on_model, normal_albedo(soil), 0.25, 0.245, 0.255}
                                   : Measurement{"I/F", on_model, normal_albedo(soil), 0.095, 0.07, 0.12}};
        // LROC's sets fall short of the Moon's surge (Buratti 1996), so they are held to their own.
        disk.measurements = {{"ratio: a shortfall, since the Moon's is over 1.40; regression limit", on_model,
                              surge(soil), 1.335, 1.315, 1.355}};
        return {widths, albedo, disk, peak, amplitude};
    }
    const double hc =
        root_between(0.01, 0.2, [&](double h) { return coherent_peak(with(soil, &Hapke::hc, h), 2) - 0.04; });
    const double hs =
        root_between(0.03, 0.2, [&](double h) { return surge(with(soil, &Hapke::hs, h)) - 1.42; });
    const double half_deg =
        root_between(0.1, 20, [&](double phase) { return coherent_peak(soil, phase) - 0.04; });
    widths.measurements = {relative("h_C", hc, soil.hc, 0.005), relative("h_S", hs, soil.hs, 0.005)};
    albedo.measurements = {{"I/F", on_model, normal_albedo(soil), 0.095, 0.07, 0.12}};
    disk.measurements = {
        Measurement::within("ratio (the Moon's is over 1.40)", on_model, surge(soil), 1.421, 0.002)};
    peak.measurements = {relative("height", coherent_peak(soil, 0), 0.08, 1e-5),
                         {"half width in degrees", on_model, half_deg, 2.5, 1, 4}};
    amplitude.measurements = {
        relative("B_S0 (theory allows at most 1)", soil.bs0, 0.51 / (soil.w * (1 + soil.b + soil.c)), 1e-6)};
    return {widths, albedo, disk, peak, amplitude};
}

Check check_h_function(double w, const std::function<double(double, double)>& approximation) {
    // Chandrasekhar's integral equation, iterated.
    constexpr int n = 400;
    std::vector<double> exact(n, 1);
    for (int pass = 0; pass < 12; ++pass) {
        for (int i = 0; i < n; ++i) {
            double integral = 0;
            for (int j = 0; j < n; ++j) integral += exact[j] * (i + 0.5) / (i + j + 1) / n;
            exact[i] = 1 / (1 - w / 2 * integral);
        }
    }
    WorstError error;
    for (int i = 8; i < n; i += 17) error.add(approximation(w, (i + 0.5) / n) / exact[i] - 1);
    // The approximation's own error rises from 7.7e-5 at w = 0.12 to 1.3e-3 at 0.45, and the limit was set
    // just above it.
    return {"A04",
            "The H function against the exact one",
            {error.up_to(1e-4 * std::pow(w / 0.12, 2.15), "relative error; regression limit", on_model)}};
}

Check check_full_earth(double albedo, double full_earth) {
    // The reference scene has 6.2e-5 for an albedo of 0.226.
    return {"C09",
            "Earthshine at full Earth",
            {relative("irradiance over the Sun's", full_earth, 6.2e-5 * albedo / 0.226, 0.01)}};
}

}  // namespace moonsite
