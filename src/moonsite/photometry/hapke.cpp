#include "moonsite/photometry/hapke.h"

#include "moonsite/core/error.h"

namespace moonsite {
namespace {

double particle_phase(const Hapke& soil, double cos_g) {
    if (soil.phase_function == PhaseFunction::legendre)
        return 1 + soil.b * cos_g + soil.c * (1.5 * square(cos_g) - 0.5);
    const auto lobe = [&](double b) { return (1 - b * b) / std::pow(1 - 2 * b * cos_g + b * b, 1.5); };
    return (1 + soil.c) / 2 * lobe(soil.b) + (1 - soil.c) / 2 * lobe(-soil.b);
}

double coherent_backscatter(const Hapke& soil, double tan_half_g) {
    const double y = tan_half_g / soil.hc;
    return soil.bc0 * (1 + (y > 0 ? -std::expm1(-y) / y : 1)) / (2 * square(1 + y));
}

struct Roughened {
    double mu0;
    double mu;
    double shadowing;
};

/// Effective cosines and the shadowing function S of a surface of tilted facets (Hapke 1984).
Roughened roughened(double theta_bar, double incidence, double emission, double psi) {
    if (theta_bar == 0) return {std::cos(incidence), std::cos(emission), 1};
    const double t = std::tan(theta_bar);
    const double chi = 1 / std::sqrt(1 + pi * t * t);
    const auto e1 = [&](double x) { return x > 0 ? std::exp(-2 / (pi * t * std::tan(x))) : 0; };
    const auto e2 = [&](double x) { return x > 0 ? std::exp(-1 / (pi * square(t * std::tan(x)))) : 0; };
    const auto cosine = [&](double x, double tilt) { return chi * (std::cos(x) + t * std::sin(x) * tilt); };
    const auto eta = [&](double x) { return cosine(x, e2(x) / (2 - e1(x))); };

    const auto [steep, grazing] = std::minmax(incidence, emission);
    const double d = 2 - e1(grazing) - psi / pi * e1(steep);
    const double overlap = square(std::sin(psi / 2)) * e2(steep);
    const double mu_steep = cosine(steep, (std::cos(psi) * e2(grazing) + overlap) / d);
    const double mu_grazing = cosine(grazing, (e2(grazing) - overlap) / d);
    const double mu0 = incidence <= emission ? mu_steep : mu_grazing;
    const double mu = incidence <= emission ? mu_grazing : mu_steep;

    const double f = std::exp(-2 * std::tan(psi / 2));
    const double hidden = 1 - f + f * chi * std::cos(steep) / eta(steep);
    return {mu0, mu, mu / eta(emission) * std::cos(incidence) / eta(incidence) * chi / hidden};
}

}  // namespace

Hapke hapke_set(std::string_view name) {
    using enum PhaseFunction;
    // Helfenstein and Veverka's 1987 dark terrain. B_C0 is from Velikodsky 2016, and h_S is solved for the
    // surge that Buratti 1996 measured.
    if (name == "ct18b1") return {legendre, 0.12, 0.41, 0.10, 2.81456954, 0.066877, 0.08, 0.048915, 8.1};
    // The LROC WAC maps of Sato et al. 2014: Apollo 11 at 566 nm, and the highland median at 643 nm.
    if (name == "lroc_mare")
        return {double_henyey_greenstein, 0.1879, 0.2545, 0.158, 2.134, 0.0623, 0, 1, 23.657};
    if (name == "lroc_highland")
        return {double_henyey_greenstein, 0.429, 0.22, 0.514, 1.61, 0.054, 0, 1, 23.657};
    throw InputError("there is no Hapke set named '{}'", name);
}

double h_function(double w, double x) {
    const double gamma = std::sqrt(1 - w);
    const double r0 = (1 - gamma) / (1 + gamma);
    return x > 0 ? 1 / (1 - w * x * (r0 + (0.5 - r0 * x) * std::log1p(1 / x))) : 1;
}

double radiance_factor(const Hapke& soil, const dvec3& normal, const dvec3& light, const dvec3& view) {
    if (glm::dot(normal, light) <= 0 || glm::dot(normal, view) < 0) return 0;
    const double psi = angle_between(glm::cross(normal, light), glm::cross(normal, view));
    const auto [mu0, mu, shadowing] = roughened(radians(soil.theta_bar_deg), angle_between(normal, light),
                                                angle_between(normal, view), psi);

    const double g = angle_between(light, view);
    const double tan_half_g = std::tan(g / 2);
    const double single = particle_phase(soil, std::cos(g)) * (1 + soil.bs0 / (1 + tan_half_g / soil.hs));
    const double multiple = h_function(soil.w, mu0 / soil.k) * h_function(soil.w, mu / soil.k) - 1;
    return soil.k * soil.w / 4 * mu0 / (mu0 + mu) * (single + multiple) *
           (1 + coherent_backscatter(soil, tan_half_g)) * shadowing;
}

double diffuse_albedo(const Hapke& soil) {
    constexpr int steps = 10;
    const auto direction = [](double mu, double azimuth) {
        return dvec3(std::sqrt(1 - mu * mu) * dvec2(std::cos(azimuth), std::sin(azimuth)), mu);
    };
    double sum = 0;
    for (int i = 0; i < steps * steps * steps; ++i) {
        const dvec3 cell = (dvec3(glm::ivec3(i, i / steps, i / steps / steps) % steps) + 0.5) / double{steps};
        sum +=
            radiance_factor(soil, {0, 0, 1}, direction(cell.x, 0), direction(cell.y, pi * cell.z)) * cell.y;
    }
    return 4 * sum / (steps * steps * steps);
}

double normal_albedo(const Hapke& soil) {
    constexpr dvec3 up(0, 0, 1);
    return radiance_factor(soil, up, up, up);
}

}  // namespace moonsite
