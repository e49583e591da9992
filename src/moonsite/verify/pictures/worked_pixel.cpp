#include "moonsite/verify/pictures/worked_pixel.h"

#include <fmt/format.h>

#include "moonsite/core/text.h"

namespace moonsite {
namespace {

std::string arithmetic(const Stage& stage, const DrawnFrame& shot, ivec2 pixel, const Truth& truth) {
    const dvec3 sun = glm::normalize(shot.sun);
    const Hapke& soil = truth.material;
    const double mu0 = glm::dot(truth.normal, sun);
    const double mu = glm::dot(truth.normal, truth.view);
    const double lommel_seeliger = soil.k * soil.w / 4 * mu0 / (mu0 + mu);
    const double multiple = h_function(soil.w, mu0 / soil.k) * h_function(soil.w, mu / soil.k) - 1;

    // Each term is read off the product's own model, by switching it on.
    Hapke partial = soil;
    partial.bs0 = partial.bc0 = partial.theta_bar_deg = 0;
    const auto reflected = [&] { return radiance_factor(partial, truth.normal, sun, truth.view); };
    const double phase_function = reflected() / lommel_seeliger - multiple;
    partial.bs0 = soil.bs0;
    const double smooth = reflected();
    const double shadow_hiding = (smooth / lommel_seeliger - multiple) / phase_function;
    partial.bc0 = soil.bc0;
    const double backscatter = reflected() / smooth;
    partial.theta_bar_deg = soil.theta_bar_deg;
    const double radiance_factor = reflected();

    const double gain = stage.gain("T01");
    const double irradiance = stage.oracle.sunlight(shot);
    const double bounced = stage.oracle.bounced(truth, sun);
    std::string text = fmt::format(
        "Pixel ({}, {}) of T01 at {} × {} meets the {} level {} from the eye, in full sunlight.\n\n"
        "| Step | Arithmetic | Value |\n|---|---|---|\n",
        pixel.x, pixel.y, shot.picture.size.x, shot.picture.size.y,
        format_length(stage.atlas.levels[truth.level].texel_m),
        format_length(glm::distance(truth.point, shot.eye)));
    const auto row = [&](std::string_view step, std::string_view working, double value) {
        text += fmt::format("| {} | {} | {:.5g} |\n", step, working, value);
    };
    const auto angle = [](const dvec3& a, const dvec3& b) { return degrees(angle_between(a, b)); };
    row("μ0", fmt::format("cos {:.3f}°", angle(truth.normal, sun)), mu0);
    row("μ", fmt::format("cos {:.3f}°", angle(truth.normal, truth.view)), mu);
    row("K w/4 · μ0/(μ0 + μ)", fmt::format("{:g} × {:g}/4 × {:.5f}/{:.5f}", soil.k, soil.w, mu0, mu0 + mu),
        lommel_seeliger);
    row("P", fmt::format("E2 at g = {:.3f}°", angle(sun, truth.view)), phase_function);
    row("1 + B_S",
        fmt::format("1 + {:.5g}/(1 + {:.5f}/{:g})", soil.bs0, std::tan(angle_between(sun, truth.view) / 2),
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
                    angle(glm::cross(truth.normal, sun), glm::cross(truth.normal, truth.view)),
                    radiance_factor / smooth / backscatter),
        radiance_factor);
    row("Gain × sunlight × (albedo × I/F + bounce)",
        fmt::format("{:.5g} × {:.5g} × ({:.5g} × {:.5g} + {:.3g})", gain, irradiance, truth.albedo,
                    radiance_factor, bounced),
        gain * irradiance * (truth.albedo * radiance_factor + bounced));
    row("**Drawn by the shader**", "green, before the tone map", shot.green(pixel.x, pixel.y));
    return text;
}

}  // namespace

std::string worked_pixel(Stage& stage) {
    const DrawnFrame& shot = stage.view("T01");
    const DrawnFrame& visible = stage.view("T09");
    const ivec2 size = shot.picture.size;
    for (int y = size.y * 5 / 6; y >= 0; --y) {
        for (int x = size.x / 2; x + 1 < size.x; x += 16) {
            const auto truth = shot.is_terrain(x, y) && visible.sees_whole_sun(x, y)
                                   ? stage.oracle.truth(shot, x, y)
                                   : std::nullopt;
            if (truth && Oracle::direct(*truth, shot.sun) > 0) return arithmetic(stage, shot, {x, y}, *truth);
        }
    }
    return "No ground is in full sunlight in this site's T01.\n";
}

}  // namespace moonsite
