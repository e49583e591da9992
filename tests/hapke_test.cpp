#include "moonsite/photometry/hapke.h"

#include <glm/gtc/type_ptr.hpp>

#include "moonsite/core/random.h"
#include "moonsite/core/resources.h"
#include "moonsite/geo/frame.h"
#include "moonsite/render/gl.h"
#include "support/support.h"

namespace moonsite::testing {
namespace {

constexpr dvec3 up(0, 0, 1);

double at_angles(const Hapke& soil, double incidence, double emission, double azimuth) {
    return radiance_factor(soil, up, bearing(0, 90 - incidence), bearing(azimuth, 90 - emission));
}

struct Geometry {
    glm::vec3 light;
    glm::vec3 view;
};

/// Runs shaders/hapke.glsl, one geometry to a pixel.
std::vector<float> on_gpu(const Hapke& s, const std::vector<Geometry>& geometries, int columns) {
    const ivec2 size(columns, static_cast<int>(geometries.size()) / columns);
    const GlContext context;
    bind_new_framebuffer(size, 1);
    const std::string soil =
        fmt::format("Hapke({}, {:e}, {:e}, {:e}, {:.9e}, {:e}, {:e}, {:e}, {:.9e}, {:.9e})",
                    s.phase_function == PhaseFunction::legendre, s.w, s.b, s.c, s.bs0, s.hs, s.bc0, s.hc,
                    std::tan(radians(s.theta_bar_deg)), s.k);
    const std::string vertex =
        "#version 410 core\nvoid main() { gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 "
        ": -1, 0, 1); }";
    const std::string fragment = "#version 410 core\n" + std::string(resource("shaders/hapke.glsl")) +
                                 "const Hapke soil = " + soil + R"(;
        uniform sampler2D vectors;
        out vec4 result;
        void main() {
            ivec2 at = ivec2(gl_FragCoord.xy) * ivec2(2, 1);
            result = vec4(radianceFactor(soil, vec3(0, 0, 1), texelFetch(vectors, at, 0).xyz, texelFetch(vectors, at + ivec2(1, 0), 0).xyz));
        })";
    glUseProgram(link_program(vertex, fragment, "hapke.glsl"));
    GLuint name = 0;
    glGenTextures(1, &name);
    glBindTexture(GL_TEXTURE_2D, name);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGB32F, 2 * size.x, size.y, 0, GL_RGB, GL_FLOAT, geometries.data());
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glGenVertexArrays(1, &name);
    glBindVertexArray(name);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    const Buffer<float> pixels = read_target(size, 0);
    std::vector<float> values(geometries.size());
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = pixels[4 * i];
    return values;
}

}  // namespace

TEST_CASE("Hapke's model matches USGS ISIS to one part in a million") {
    const fs::path data = reference_data();
    if (data.empty()) return;
    int count = 0;
    double worst = 0;
    double worst_if_faulty = 0;
    for (const Row& row : read_table(data / "photometry/hapke_truth.csv")) {
        if (!row.text.at("source").starts_with("isis_lroc_run")) continue;
        const auto phase = row.text.at("phase_function") == "legendre"
                               ? PhaseFunction::legendre
                               : PhaseFunction::double_henyey_greenstein;
        Hapke soil{phase,      row["w"],   row["b"],
                   row["c"],   row["bs0"], row["hs"],
                   row["bc0"], row["hc"],  row["theta_bar_deg"],
                   row["K"]};
        if (row.text.at("set") == "ct18b1") soil = hapke_set("ct18b1");
        const auto error = [&] {
            return std::abs(at_angles(soil, row["incidence_deg"], row["emission_deg"], row["azimuth_deg"]) /
                                row["radf"] -
                            1);
        };
        worst = std::max(worst, error());
        soil.theta_bar_deg += 0.01;
        worst_if_faulty = std::max(worst_if_faulty, error());
        ++count;
    }
    CHECK(count == 777);
    CHECK(worst < 1e-6);
    CHECK(worst_if_faulty > 1e-6);
}

TEST_CASE("Hapke's model gives CT18.B1's values and is reciprocal") {
    const Hapke soil = hapke_set("ct18b1");
    CHECK(normal_albedo(soil) == Approx(0.0947780753).epsilon(1e-8));
    CHECK(at_angles(soil, 70, 30, 135) == Approx(0.009834895).epsilon(1e-6));
    CHECK(at_angles(soil, 70, 30, 50) / std::cos(radians(70.0)) ==
          Approx(at_angles(soil, 30, 70, 50) / std::cos(radians(30.0))).epsilon(1e-12));
    CHECK(at_angles(soil, 91, 30, 50) == 0);
}

TEST_CASE("A03: the executed GLSL matches the C++ model") {
    Hapke soil = hapke_set(GENERATE("ct18b1", "lroc_mare", "lroc_highland"));
    if (GENERATE(false, true)) soil.theta_bar_deg = 0;
    Random random(Key(3, Layer::relief));
    std::vector<Geometry> geometries;
    for (int i = 0; i < 60000; ++i) {
        const auto direction = [&] {
            const double azimuth = random.uniform(0, 360);
            return bearing(azimuth, random.uniform(1, 90));
        };
        const dvec3 light = i % 1000 == 0 ? up : direction();
        // A third at any phase, a third close to opposition, and a third exactly at it.
        const std::array views{direction(), glm::normalize(light + 0.01 * direction()), light};
        geometries.push_back({light, views.at(i % 3)});
    }
    const std::vector<float> values = on_gpu(soil, geometries, 300);
    double worst = 0;
    for (std::size_t i = 0; i < values.size(); ++i) {
        const double error =
            std::abs(values[i] / radiance_factor(soil, up, glm::normalize(dvec3(geometries[i].light)),
                                                 glm::normalize(dvec3(geometries[i].view))) -
                     1);
        if (!(error <= worst)) worst = std::isnan(error) ? 1 : error;
    }
    CHECK(worst < 2e-5);
}

}  // namespace moonsite::testing
