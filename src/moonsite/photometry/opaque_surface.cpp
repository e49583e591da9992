#include "moonsite/photometry/opaque_surface.h"

#include "moonsite/core/error.h"

namespace moonsite {
namespace {

void require_within(const char* name, double value, double low, double high) {
    if (std::isnan(value) || value < low || value > high)
        throw InputError("{} must be from {} to {}, not {}", name, low, high, value);
}

dvec3 unit(const char* name, const dvec3& v) {
    const double largest = std::max({std::abs(v.x), std::abs(v.y), std::abs(v.z)});
    if (!std::isfinite(v.x) || !std::isfinite(v.y) || !std::isfinite(v.z) || largest == 0)
        throw InputError("the {} must be a finite direction, not ({}, {}, {})", name, v.x, v.y, v.z);
    return glm::normalize(v / largest);
}

}  // namespace

OpaqueSurface::OpaqueSurface(const dvec3& colour, double metallic, double roughness, double ior)
    : colour_(colour), metallic_(metallic), roughness_(roughness), ior_(ior) {
    for (int channel = 0; channel < 3; ++channel) require_within("colour", colour[channel], 0, 1);
    require_within("metallic", metallic, 0, 1);
    require_within("roughness", roughness, least_roughness, 1);
    require_within("ior", ior, 1, 3);
}

dvec3 OpaqueSurface::brdf(const dvec3& normal, const dvec3& view, const dvec3& light) const {
    const dvec3 n = unit("normal", normal);
    const dvec3 v = unit("view", view);
    const dvec3 l = unit("light", light);
    const double mu = glm::dot(n, v);
    const double mu0 = glm::dot(n, l);
    if (mu <= 0 || mu0 <= 0) return dvec3(0);

    const dvec3 h = unit("half vector", v + l);
    const double alpha2 = square(square(roughness_));
    const dvec3 across = glm::cross(n, h);
    const double facets = alpha2 / (pi * square(glm::dot(across, across) + alpha2 * square(glm::dot(n, h))));
    const auto unmasked_over_cosine = [&](double c) {
        return 2 / (c + std::sqrt(alpha2 + (1 - alpha2) * c * c));
    };
    const dvec3 head_on = glm::mix(dvec3(square((ior_ - 1) / (ior_ + 1))), colour_, metallic_);
    const auto fresnel = [&](double c) {
        return head_on + (1.0 - head_on) * std::pow(std::max(1 - c, 0.0), 5);
    };

    return facets * unmasked_over_cosine(mu) * unmasked_over_cosine(mu0) * fresnel(glm::dot(v, h)) / 4.0 +
           colour_ / pi * (1 - metallic_) * (1.0 - fresnel(mu)) * (1.0 - fresnel(mu0));
}

double srgb_to_linear(std::uint8_t code) {
    const double value = code / 255.0;
    return value <= 0.04045 ? value / 12.92 : std::pow((value + 0.055) / 1.055, 2.4);
}

std::uint8_t linear_to_srgb(double value) {
    const double encoded = value <= 0.0031308 ? 12.92 * value : 1.055 * std::pow(value, 1 / 2.4) - 0.055;
    return static_cast<std::uint8_t>(round_int(255 * std::clamp(encoded, 0.0, 1.0)));
}

}  // namespace moonsite
