#include "moonsite/verify/audit/shaders.h"

#include <fmt/format.h>

#include "moonsite/core/random.h"
#include "moonsite/core/text.h"
#include "moonsite/geo/frame.h"
#include "moonsite/photometry/hapke.h"
#include "moonsite/photometry/opaque_surface.h"
#include "moonsite/verify/pictures/run_glsl.h"
#include "moonsite/verify/report/measure.h"

namespace moonsite {
namespace {

constexpr dvec3 up(0, 0, 1);

/// NaN if it is not declared.
double constant_in(std::string_view glsl, std::string_view name) {
    const std::string declaration = fmt::format("const float {} = ", name);
    const std::size_t start = glsl.find(declaration);
    if (start == std::string_view::npos) return std::nan("");
    glsl.remove_prefix(start + declaration.size());
    return parse_number(glsl.substr(0, glsl.find(';'))).value_or(std::nan(""));
}

dvec3 direction_above(Random& random, double least_elevation_deg) {
    const double azimuth = random.uniform(0, 360);
    return bearing(azimuth, random.uniform(least_elevation_deg, 90));
}

/// Lights and views in turn: a third at any phase, a third close to opposition, and a third exactly at it.
std::vector<glm::vec3> lights_and_views(int pairs) {
    Random random(Key(3, Layer::relief));
    std::vector<glm::vec3> directions;
    for (int i = 0; i < pairs; ++i) {
        const dvec3 light = i % 1000 == 0 ? up : direction_above(random, 1);
        const std::array views{direction_above(random, 1),
                               glm::normalize(light + 0.01 * direction_above(random, 1)), light};
        directions.insert(directions.end(), {light, views.at(i % 3)});
    }
    return directions;
}

std::string glsl_literal(const Hapke& s) {
    return fmt::format("Hapke({}, {:e}, {:e}, {:e}, {:.9e}, {:e}, {:e}, {:e}, {:.9e}, {:.9e})",
                       s.phase_function == PhaseFunction::legendre, s.w, s.b, s.c, s.bs0, s.hs, s.bc0, s.hc,
                       std::tan(radians(s.theta_bar_deg)), s.k);
}

}  // namespace

Check check_constants(const Config& config, const std::string& params_glsl) {
    const Hapke soil = hapke_set(config.light.hapke_set);
    const std::vector<std::pair<const char*, double>> constants{
        {"SOIL_W", soil.w},
        {"SOIL_B", soil.b},
        {"SOIL_C", soil.c},
        {"SOIL_BS0", soil.bs0},
        {"SOIL_HS", soil.hs},
        {"SOIL_BC0", soil.bc0},
        {"SOIL_HC", soil.hc},
        {"SOIL_K", soil.k},
        {"SOIL_TAN_THETA", std::tan(radians(soil.theta_bar_deg))},
        {"ROCK_ALBEDO_RATIO", config.rocks.albedo_ratio},
        {"ROCK_SURGE_RATIO", config.rocks.surge_ratio},
        {"SUN_RADIUS", radians(959.63 / 3600)},
        {"FULL_EARTH", config.light.earth_albedo * square(6371 / 384400.0)}};
    Check check{"A01", "The shader's constants"};
    for (const auto& [name, expected] : constants) {
        const double found = constant_in(params_glsl, name);
        WorstError error;
        error.add(found == expected ? 0 : found / expected - 1);
        check.measurements.push_back(
            error.up_to(1e-7, fmt::format("relative error in {}", name), "params.glsl"));
    }
    return check;
}

Check check_hapke_glsl(const std::string& source) {
    const std::vector<glm::vec3> directions = lights_and_views(60000);
    Check check{"A03", "Hapke's model in GLSL against C++"};
    for (const char* set : {"ct18b1", "lroc_mare", "lroc_highland"}) {
        for (const bool smooth : {false, true}) {
            Hapke soil = hapke_set(set);
            if (smooth) soil.theta_bar_deg = 0;
            const std::vector<glm::vec3> values =
                run_glsl(source,
                         fmt::format("vec3(radianceFactor({}, vec3(0, 0, 1), argument(0), argument(1)))",
                                     glsl_literal(soil)),
                         directions, 2);
            const auto unit = [&](std::size_t i) { return glm::normalize(dvec3(directions[i])); };
            WorstError error;
            for (std::size_t i = 0; i < values.size(); ++i)
                error.add(values[i].x / radiance_factor(soil, up, unit(2 * i), unit(2 * i + 1)) - 1);
            check.measurements.push_back(error.up_to(
                2e-5,
                fmt::format("relative error in 60,000 geometries, {}{}", set, smooth ? " made smooth" : ""),
                "executed GLSL"));
        }
    }
    return check;
}

Check check_opaque_glsl(const std::string& source) {
    // A third have the least roughness, and half are lit from near the mirror direction.
    Random random(Key(5, Layer::survey));
    std::vector<glm::vec3> inputs;
    for (int i = 0; i < 30000; ++i) {
        const dvec3 view = direction_above(random, 2);
        const dvec3 mirrored = glm::normalize(view * dvec3(-1, -1, 1) + 0.005 * direction_above(random, 2));
        inputs.insert(inputs.end(), {{random.uniform(), random.uniform(), random.uniform()},
                                     {random.uniform(), i % 3 == 0 ? 0.045F : random.uniform(0.045, 1),
                                      random.uniform(1, 3)},
                                     view,
                                     i % 2 == 0 ? direction_above(random, 2) : mirrored});
    }
    const std::vector<glm::vec3> values =
        run_glsl("const float PI = 3.14159265;\n" + source,
                 "brdf(OpaqueSurface(argument(0), argument(1).x, argument(1).y, argument(1).z), "
                 "vec3(0, 0, 1), argument(2), argument(3))",
                 inputs, 4);
    WorstError error;
    WorstError unevenness;
    for (std::size_t i = 0; i < values.size(); ++i) {
        const glm::vec3* in = &inputs[4 * i];
        const OpaqueSurface surface(in[0], in[1].x, in[1].y, in[1].z);
        const dvec3 expected = surface.brdf(up, in[2], in[3]);
        error.add(glm::length(dvec3(values[i]) / expected - 1.0) / std::numbers::sqrt3);
        unevenness.add(glm::length(surface.brdf(up, in[3], in[2]) / expected - 1.0));
    }
    return {"A19",
            "OpaqueSurface in GLSL against C++",
            {error.up_to(1e-3, "relative error in 30,000 cases", "executed GLSL"),
             unevenness.up_to(1e-9, "change when light and view are swapped", "C++ model")}};
}

}  // namespace moonsite
