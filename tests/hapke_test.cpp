#include "moonsite/photometry/hapke.h"

#include "moonsite/core/random.h"
#include "moonsite/core/resources.h"
#include "moonsite/geo/frame.h"
#include "support/shader.h"
#include "support/support.h"

namespace moonsite::testing {
namespace {

constexpr dvec3 up(0, 0, 1);

double at_angles(const Hapke& soil, double incidence, double emission, double azimuth) {
    return radiance_factor(soil, up, bearing(0, 90 - incidence), bearing(azimuth, 90 - emission));
}

/// Runs shaders/hapke.glsl on pairs of a light and a view.
std::vector<glm::vec3> on_gpu(const Hapke& s, const std::vector<glm::vec3>& directions) {
    const std::string soil =
        fmt::format("Hapke({}, {:e}, {:e}, {:e}, {:.9e}, {:e}, {:e}, {:e}, {:.9e}, {:.9e})",
                    s.phase_function == PhaseFunction::legendre, s.w, s.b, s.c, s.bs0, s.hs, s.bc0, s.hc,
                    std::tan(radians(s.theta_bar_deg)), s.k);
    return run_glsl(std::string(resource("shaders/hapke.glsl")),
                    "vec3(radianceFactor(" + soil + ", vec3(0, 0, 1), argument(0), argument(1)))", directions,
                    2);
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
    std::vector<glm::vec3> directions;
    for (int i = 0; i < 60000; ++i) {
        const auto direction = [&] {
            const double azimuth = random.uniform(0, 360);
            return bearing(azimuth, random.uniform(1, 90));
        };
        const dvec3 light = i % 1000 == 0 ? up : direction();
        // A third at any phase, a third close to opposition, and a third exactly at it.
        const std::array views{direction(), glm::normalize(light + 0.01 * direction()), light};
        directions.insert(directions.end(), {light, views.at(i % 3)});
    }
    const std::vector<glm::vec3> values = on_gpu(soil, directions);
    double worst = 0;
    for (std::size_t i = 0; i < values.size(); ++i) {
        const double error =
            std::abs(values[i].x / radiance_factor(soil, up, glm::normalize(dvec3(directions[2 * i])),
                                                   glm::normalize(dvec3(directions[2 * i + 1]))) -
                     1);
        if (!(error <= worst)) worst = std::isnan(error) ? 1 : error;
    }
    CHECK(worst < 2e-5);
}

}  // namespace moonsite::testing
