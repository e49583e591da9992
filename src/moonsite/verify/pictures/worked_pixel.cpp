#include "moonsite/verify/pictures/worked_pixel.h"

#include <fmt/format.h>

#include "moonsite/core/text.h"
#include "moonsite/tracer/direct_light.h"
#include "moonsite/verify/pictures/shader_bounce.h"

namespace moonsite {
namespace {

std::string arithmetic(const Stage& stage, const DrawnFrame& shot, const TracedFrame& traced, ivec2 pixel) {
    const SurfacePoint point =
        stage.tracer.ground_in(traced.scene.camera, pixel, traced.truth(pixel.x, pixel.y).distance_m);
    const Materials materials(stage.site.config(), Mode::full);
    const dvec3 normal = glm::normalize(dvec3(point.normal));
    const dvec3 view = glm::normalize(dvec3(point.view));
    const double albedo = materials.tint(point).g;
    const dvec3 sun = glm::normalize(shot.sun);
    const Hapke soil = materials.soil_at(point.soil);
    const double mu0 = glm::dot(normal, sun);
    const double mu = glm::dot(normal, view);
    const double lommel_seeliger = soil.k * soil.w / 4 * mu0 / (mu0 + mu);
    const double multiple = h_function(soil.w, mu0 / soil.k) * h_function(soil.w, mu / soil.k) - 1;

    // Each term is read off the product's own model, by switching it on.
    Hapke partial = soil;
    partial.bs0 = partial.bc0 = partial.theta_bar_deg = 0;
    const auto reflected = [&] { return radiance_factor(partial, normal, sun, view); };
    const double phase_function = reflected() / lommel_seeliger - multiple;
    partial.bs0 = soil.bs0;
    const double smooth = reflected();
    const double shadow_hiding = (smooth / lommel_seeliger - multiple) / phase_function;
    partial.bc0 = soil.bc0;
    const double backscatter = reflected() / smooth;
    partial.theta_bar_deg = soil.theta_bar_deg;
    const double radiance_factor = reflected();

    const double gain = stage.gain("T01");
    const double irradiance = sunlight(traced.scene);
    const double bounced = ShaderBounce(stage)(traced, pixel.x, pixel.y, sun);
    std::string text = fmt::format(
        "Pixel ({}, {}) of T01 at {} × {} meets the {} level {} from the eye, in full sunlight.\n\n"
        "| Step | Arithmetic | Value |\n|---|---|---|\n",
        pixel.x, pixel.y, shot.picture.size.x, shot.picture.size.y,
        format_length(stage.atlas.levels[point.level].texel_m), format_length(point.distance_m));
    const auto row = [&](std::string_view step, std::string_view working, double value) {
        text += fmt::format("| {} | {} | {:.5g} |\n", step, working, value);
    };
    const auto angle = [](const dvec3& a, const dvec3& b) { return degrees(angle_between(a, b)); };
    row("μ0", fmt::format("cos {:.3f}°", angle(normal, sun)), mu0);
    row("μ", fmt::format("cos {:.3f}°", angle(normal, view)), mu);
    row("K w/4 · μ0/(μ0 + μ)", fmt::format("{:g} × {:g}/4 × {:.5f}/{:.5f}", soil.k, soil.w, mu0, mu0 + mu),
        lommel_seeliger);
    row("P", fmt::format("E2 at g = {:.3f}°", angle(sun, view)), phase_function);
    row("1 + B_S",
        fmt::format("1 + {:.5g}/(1 + {:.5f}/{:g})", soil.bs0, std::tan(angle_between(sun, view) / 2),
                    soil.hs),
        shadow_hiding);
    row("H H − 1",
        fmt::format("E5: {:.5f} × {:.5f} − 1", h_function(soil.w, mu0 / soil.k),
                    h_function(soil.w, mu / soil.k)),
        multiple);
    row("1 + B_C", "E4", backscatter);
    row("I/F, if smooth",
        fmt::format("{:.5g} × ({:.5g} × {:.5g} + {:.5g}) × {:.5g}", lommel_seeliger, phase_function,
                    shadow_hiding, multiple, backscatter),
        smooth * backscatter);
    row("I/F",
        fmt::format("E6 with θ̄ = {:.3f}° and ψ = {:.3f}° multiplies that by {:.5f}", soil.theta_bar_deg,
                    angle(glm::cross(normal, sun), glm::cross(normal, view)),
                    radiance_factor / smooth / backscatter),
        radiance_factor);
    row("Gain × sunlight × (albedo × I/F + bounce)",
        fmt::format("{:.5g} × {:.5g} × ({:.5g} × {:.5g} + {:.3g})", gain, irradiance, albedo, radiance_factor,
                    bounced),
        gain * irradiance * (albedo * radiance_factor + bounced));
    row("**Drawn by the shader**", "green, before the tone map", shot.green(pixel.x, pixel.y));
    return text;
}

}  // namespace

std::string worked_pixel(Stage& stage) {
    const DrawnFrame& shot = stage.view("T01");
    const DrawnFrame& visible = stage.view("T09");
    const TracedFrame& traced = stage.traced_view("T01");
    const ivec2 size = shot.picture.size;
    for (int y = size.y * 5 / 6; y >= 0; --y) {
        for (int x = size.x / 2; x + 1 < size.x; x += 16) {
            if (visible.sees_whole_sun(x, y) && traced.sees_whole_sun(x, y))
                return arithmetic(stage, shot, traced, {x, y});
        }
    }
    return "No ground is in full sunlight in this site's T01.\n";
}

}  // namespace moonsite
