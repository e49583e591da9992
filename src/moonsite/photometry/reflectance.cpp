// Hapke's formula, written once for a double and for a vector of floats. Angles are kept as sines and cosines
// taken from differences of vectors: in single precision, acos is 0.04 degrees wrong where the opposition
// peak is sharpest.
#include "moonsite/photometry/hapke.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "moonsite/photometry/reflectance.cpp"
#include <hwy/foreach_target.h>

#include "moonsite/core/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace moonsite::HWY_NAMESPACE {

using std::atan, std::exp, std::expm1, std::log1p, std::sqrt;

// clang-format off
HWY_INLINE double select(bool where, double yes, double no) { return where ? yes : no; }
HWY_INLINE double min(double a, double b) { return std::min(a, b); }
HWY_INLINE double max(double a, double b) { return std::max(a, b); }
// clang-format on

/// A constant in the precision of `Real`.
template <class Real>
HWY_INLINE Real real(double value) {
    return static_cast<std::conditional_t<std::is_same_v<Real, double>, double, float>>(value);
}

constexpr float tiny = 1e-12F;

/// Of the angle between two unit vectors.
template <class Real>
HWY_INLINE Real tan_half_angle(const Triple<Real>& a, const Triple<Real>& b) {
    return sqrt((a - b).squared() / max((a + b).squared(), tiny));
}

template <class Real>
HWY_INLINE Real particle_phase(const Hapke& soil, Real cos_g) {
    const Real b = real<Real>(soil.b);
    const Real c = real<Real>(soil.c);
    if (soil.phase_function == PhaseFunction::legendre)
        return 1 + b * cos_g + c * (1.5F * cos_g * cos_g - 0.5F);
    const Real backward = 1 - 2 * b * cos_g + b * b;
    const Real forward = 1 + 2 * b * cos_g + b * b;
    return (1 + c) / 2 * ((1 - b * b) / (backward * sqrt(backward))) +
           (1 - c) / 2 * ((1 - b * b) / (forward * sqrt(forward)));
}

template <class Real>
HWY_INLINE Real coherent_backscatter(const Hapke& soil, Real tan_half_g) {
    if (soil.bc0 == 0) return 0;
    const Real y = tan_half_g / real<Real>(soil.hc);
    const Real diffused = select(y > 0, -expm1(-y) / max(y, tiny), 1);
    return real<Real>(soil.bc0) * (1 + diffused) / (2 * (1 + y) * (1 + y));
}

template <class Real>
HWY_INLINE Real chandrasekhar(double w, Real x) {
    const double gamma = std::sqrt(1 - w);
    const Real r0 = real<Real>((1 - gamma) / (1 + gamma));
    return 1 / (1 - real<Real>(w) * x * (r0 + (0.5F - r0 * x) * log1p(1 / max(x, tiny))));
}

/// The light's or the eye's direction, as a surface of tilted facets sees it (Hapke 1984).
template <class Real>
struct Incidence {
    Real cosine;
    Real tilted_sine;  ///< The sine, times the tangent of the facets' mean slope.
    Real e1;           ///< Hapke's two exponentials.
    Real e2;

    HWY_INLINE Incidence(Real cos_angle, Real sine_times_slope)
        : cosine(cos_angle), tilted_sine(sine_times_slope), e1(0), e2(0) {
        const Real cotangents = min(cosine / max(tilted_sine, tiny), 1e3F);
        e1 = exp(real<Real>(-2 / pi) * cotangents);
        e2 = exp(real<Real>(-1 / pi) * cotangents * cotangents);
    }

    HWY_INLINE Real effective_cosine(Real chi, Real tilt) const {
        return max(chi * (cosine + tilted_sine * tilt), tiny);
    }
    HWY_INLINE Real eta(Real chi) const { return effective_cosine(chi, e2 / (2 - e1)); }
};

template <class Real>
struct Roughened {
    Real mu0;  ///< The effective cosines of incidence and emission.
    Real mu;
    Real shadowing;
};

template <class Real>
HWY_INLINE Roughened<Real> roughened(Real tan_theta, const Triple<Real>& normal, const Triple<Real>& light,
                                     const Triple<Real>& view) {
    // The azimuth psi is between the planes of incidence and emission. Along the normal it has no effect.
    const Triple<Real> light_plane = normal.cross(light);
    const Triple<Real> view_plane = normal.cross(view);
    const Real sin_i = sqrt(light_plane.squared());
    const Real sin_e = sqrt(view_plane.squared());
    const Real tan_half_psi =
        tan_half_angle(light_plane * (1 / max(sin_i, tiny)), view_plane * (1 / max(sin_e, tiny)));
    const Real cos2_half_psi = 1 / (1 + tan_half_psi * tan_half_psi);
    const Real sin2_half_psi = 1 - cos2_half_psi;

    // The formulae treat the steeper and the more grazing direction differently.
    const Real cos_i = max(normal.dot(light), 0);
    const Real cos_e = max(normal.dot(view), 0);
    const auto light_is_steeper = cos_i >= cos_e;
    const Incidence<Real> steep(max(cos_i, cos_e), tan_theta * select(light_is_steeper, sin_i, sin_e));
    const Incidence<Real> grazing(min(cos_i, cos_e), tan_theta * select(light_is_steeper, sin_e, sin_i));

    const Real chi = 1 / sqrt(1 + real<Real>(pi) * tan_theta * tan_theta);
    const Real divisor = max(2 - grazing.e1 - real<Real>(2 / pi) * atan(tan_half_psi) * steep.e1, 1e-6F);
    const Real overlap = sin2_half_psi * steep.e2;
    const Real mu_steep =
        steep.effective_cosine(chi, ((cos2_half_psi - sin2_half_psi) * grazing.e2 + overlap) / divisor);
    const Real mu_grazing = grazing.effective_cosine(chi, (grazing.e2 - overlap) / divisor);
    const Real mu = select(light_is_steeper, mu_grazing, mu_steep);

    // Shadows that the light casts are partly those that the eye cannot see.
    const Real shared = exp(-2 * min(tan_half_psi, 40));
    const Real eta_steep = steep.eta(chi);
    const Real eta_grazing = grazing.eta(chi);
    const Real hidden = max(1 - shared + shared * chi * steep.cosine / eta_steep, tiny);
    return {select(light_is_steeper, mu_steep, mu_grazing), mu,
            mu / eta_grazing * cos_i / eta_steep * chi / hidden};
}

/// `surge` multiplies both opposition effects.
template <class Real>
HWY_INLINE Real reflected(const Hapke& soil, Real tan_theta, Real surge, const Triple<Real>& normal,
                          const Triple<Real>& light, const Triple<Real>& view) {
    const auto [mu0, mu, shadowing] = roughened(tan_theta, normal, light, view);
    const Real tan_half_g = tan_half_angle(light, view);
    const Real shadow_hiding = surge * real<Real>(soil.bs0) / (1 + tan_half_g / real<Real>(soil.hs));
    const Real single = particle_phase(soil, light.dot(view)) * (1 + shadow_hiding);
    const Real k = real<Real>(soil.k);
    const Real multiple = chandrasekhar(soil.w, mu0 / k) * chandrasekhar(soil.w, mu / k) - 1;
    return real<Real>(soil.k * soil.w / 4) * mu0 / (mu0 + mu) * (single + multiple) *
           (1 + surge * coherent_backscatter(soil, tan_half_g)) * shadowing;
}

double one_factor(const Hapke& soil, const dvec3& normal, const dvec3& light, const dvec3& view) {
    return reflected<double>(soil, std::tan(radians(soil.theta_bar_deg)), 1, {normal.x, normal.y, normal.z},
                             {light.x, light.y, light.z}, {view.x, view.y, view.z});
}

double one_h(double w, double x) {
    return chandrasekhar(w, x);
}

void many_factors(const Hapke& soil, std::span<const Reflection> all, std::span<float> factors) {
    for (std::size_t first = 0; first < all.size(); first += lanes) {
        const Transposed<Reflection> some(all.subspan(first));
        store(reflected(soil, some.at(offsetof(Reflection, tan_theta)), some.at(offsetof(Reflection, surge)),
                        triple_at(some, offsetof(Reflection, normal)),
                        triple_at(some, offsetof(Reflection, light)),
                        triple_at(some, offsetof(Reflection, view))),
              factors.subspan(first));
    }
}

}  // namespace moonsite::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace moonsite {

HWY_EXPORT(many_factors);

double h_function(double w, double x) {
    return HWY_STATIC_DISPATCH(one_h)(w, x);
}

double radiance_factor(const Hapke& soil, const dvec3& normal, const dvec3& light, const dvec3& view) {
    if (glm::dot(normal, light) <= 0 || glm::dot(normal, view) < 0) return 0;
    return HWY_STATIC_DISPATCH(one_factor)(soil, normal, light, view);
}

void radiance_factors(const Hapke& soil, std::span<const Reflection> reflections, std::span<float> factors) {
    assert(factors.size() == reflections.size());
    HWY_DYNAMIC_DISPATCH(many_factors)(soil, reflections, factors);
}

}  // namespace moonsite
#endif
