#include "moonsite/photometry/opaque_surface.h"

#include "moonsite/core/raster.h"
#include "moonsite/core/resources.h"
#include "moonsite/geo/frame.h"
#include "moonsite/verify/audit/shaders.h"
#include "support/stage.h"

namespace moonsite::testing {
namespace {

constexpr dvec3 up(0, 0, 1);

dvec3 at_cosine(double mu, double azimuth = 0) {
    return {std::sqrt(1 - mu * mu) * dvec2(std::cos(azimuth), std::sin(azimuth)), mu};
}

double albedo_by_quadrature(const std::function<double(const dvec3&)>& brdf) {
    constexpr int n = 256;
    double sum = 0;
    for_each_texel({0, 0, n, n}, [&](int i, int j) {
        sum += brdf(at_cosine((i + 0.5) / n, 2 * pi * (j + 0.5) / n)) * (i + 0.5) / n;
    });
    return sum * 2 * pi / (n * n);
}

/// Half of the lights come from GGX's own distribution of facets and half by the cosine, weighted for both.
double albedo_by_sampling(const OpaqueSurface& surface, const dvec3& view) {
    constexpr int n = 96;
    const double alpha2 = std::pow(surface.roughness(), 4);
    double sum = 0;
    for_each_texel({0, 0, n, n}, [&](int i, int j) {
        const double u = (i + 0.5) / n;
        const double azimuth = 2 * pi * (j + 0.5) / n;
        for (const dvec3& light :
             {glm::reflect(-view, at_cosine(std::sqrt((1 - u) / (1 + (alpha2 - 1) * u)), azimuth)),
              at_cosine(std::sqrt(u), azimuth)}) {
            if (light.z <= 0) continue;
            const dvec3 h = glm::normalize(view + light);
            const double facet_density =
                alpha2 / (pi * square(h.z * h.z * (alpha2 - 1) + 1)) * h.z / (4 * glm::dot(view, h));
            sum += surface.brdf(up, view, light).g * light.z / (facet_density + light.z / pi);
        }
    });
    return sum / (n * n);
}

}  // namespace

TEST_CASE("OpaqueSurface gives the reference values, and the analytic ones head on") {
    const auto f = [](double colour, double metallic, double roughness, double ior, double view, double light,
                      double azimuth) {
        return OpaqueSurface(dvec3(colour), metallic, roughness, ior)
            .brdf(up, bearing(0, 90 - view), bearing(azimuth, 90 - light))
            .r;
    };
    const auto is = [](double value) { return Approx(value).epsilon(1e-6); };
    CHECK(f(0.5, 0, 0.5, 1.5, 0, 0, 0) == is(0.197606777));
    CHECK(f(0.5, 0, 0.5, 1.5, 45, 45, 180) == is(0.249951618));
    CHECK(f(0.5, 0, 0.5, 1.5, 60, 30, 90) == is(0.144975142));
    CHECK(f(0.5, 1, 0.25, 1.5, 30, 40, 180) == is(1.77847847));
    CHECK(f(0.8, 0.5, 0.5, 1.5, 60, 30, 90) == is(0.0717543943));
    CHECK(f(0.5, 0, 1, 1, 80, 80, 180) == is(0.149176046));
    CHECK(f(1, 1, 0.045, 1.5, 0, 0, 0) == is(19406.1811));
    CHECK(f(0.3, 0, 1, 1, 0, 0, 0) == is(0.3 / pi));
    CHECK(f(0.7, 1, 0.5, 2, 0, 0, 0) == is(0.7 / (4 * pi * std::pow(0.5, 4))));
    CHECK(f(0, 0, 1, 3, 0, 0, 0) == is(0.25 / (4 * pi)));
}

TEST_CASE(
    "OpaqueSurface takes directions of any length, is finite at grazing, and refuses nonsense by name") {
    const OpaqueSurface surface({0.8, 0.4, 0.1}, 0.3, 0.2);
    const dvec3 view(0.3, 0.1, 0.8);
    const dvec3 light(-0.5, 0.2, 0.4);
    CHECK(glm::distance(surface.brdf(1e300 * up, 1e-300 * view, 1e300 * light),
                        surface.brdf(up, view, light)) < 1e-12);
    CHECK(std::isfinite(surface.brdf(up, {1, 0, 1e-300}, {-1, 0, 1e-300}).r));
    CHECK(surface.brdf(up, view, {1, 0, 0}) == dvec3(0));
    CHECK(surface.brdf(up, -view, light) == dvec3(0));
    const double nan = std::nan("");
    CHECK(mentions(refusal([&] { surface.brdf(up, -view, dvec3(0)); }), "light"));
    CHECK(mentions(refusal([&] { surface.brdf(up, {0, nan, 1}, light); }), "view"));
    CHECK(mentions(refusal([&] { surface.brdf({0, 0, HUGE_VAL}, view, light); }), "normal"));

    const auto refused = [](double red, double metallic, double roughness, double ior) {
        return refusal([&] { return OpaqueSurface({red, 0, 0}, metallic, roughness, ior); });
    };
    for (const double bad : {-0.01, 1.01, nan}) {
        CHECK(mentions(refused(bad, 0, 1, 1), "colour"));
        CHECK(mentions(refused(0, bad, 1, 1), "metallic"));
        CHECK(mentions(refused(0, 0, bad + 0.054, 1), "roughness"));
        CHECK(mentions(refused(0, 0, 1, 1 + 2 * bad), "ior"));
    }
    CHECK(refused(1, 1, 0.045, 3).empty());
}

TEST_CASE("sRGB decodes by the exact curve") {
    CHECK(srgb_to_linear(10) == Approx(0.00303526984).epsilon(1e-8));
    CHECK(srgb_to_linear(11) == Approx(0.00334653576).epsilon(1e-8));
    CHECK(srgb_to_linear(128) == Approx(0.2158605).epsilon(1e-7));
    for (int code = 0; code < 256; ++code) REQUIRE(linear_to_srgb(srgb_to_linear(code)) == code);
}

TEST_CASE("White reflects no more than it receives") {
    for (const double metallic : {0.0, 0.5, 1.0}) {
        for (const double ior : {1.0, 1.5, 3.0}) {
            for (const double roughness : {0.045, 0.1, 0.25, 0.5, 1.0}) {
                const OpaqueSurface white(dvec3(1), metallic, roughness, ior);
                for (const dvec3& view : {at_cosine(0.2), up}) {
                    CAPTURE(metallic, ior, roughness, view.z);
                    const double sampled = albedo_by_sampling(white, view);
                    CHECK(sampled <= 1.025);
                    if (roughness < 0.25) continue;
                    const double summed = albedo_by_quadrature(
                        [&](const dvec3& light) { return white.brdf(up, view, light).g; });
                    CHECK(summed <= 1.025);
                    CHECK(summed == Approx(sampled).margin(0.03));
                }
            }
        }
    }
    // A body attenuated by the half vector alone is the fault that this guards against.
    const dvec3 view = at_cosine(0.2);
    const OpaqueSurface gloss(dvec3(0), 0, 0.25);
    CHECK(albedo_by_quadrature([&](const dvec3& light) {
              return gloss.brdf(up, view, light).g +
                     0.96 * (1 - std::pow(1 - glm::dot(view, glm::normalize(view + light)), 5)) / pi;
          }) == Approx(1.2324).margin(1e-3));
}

TEST_CASE("A19: the executed GLSL matches OpaqueSurface, unless it takes a sine from a cosine") {
    const std::string glsl(resource("shaders/opaque.glsl"));
    expect("pass", {check_opaque_glsl(glsl)});
    expect("fail", {check_opaque_glsl(edited(glsl, "dot(across, across)",
                                             "(1.0 - dot(normal, halfway) * dot(normal, halfway))"))});
}

}  // namespace moonsite::testing
