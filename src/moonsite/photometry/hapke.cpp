#include "moonsite/photometry/hapke.h"

#include "moonsite/core/error.h"

namespace moonsite {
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
