#include "moonsite/photometry/hapke.h"

#include "moonsite/core/resources.h"
#include "moonsite/verify/audit/anchors.h"
#include "moonsite/verify/audit/shaders.h"
#include "moonsite/verify/audit/soil.h"
#include "support/stage.h"

namespace moonsite::testing {

TEST_CASE("R01: Hapke's model matches USGS ISIS to one part in a million") {
    const fs::path data = reference_data();
    if (data.empty()) return;
    std::vector<IsisValue> values;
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
        values.push_back({soil, row["incidence_deg"], row["emission_deg"], row["azimuth_deg"], row["radf"]});
    }
    CHECK(values.size() == 777);
    expect("pass", {check_isis(values)});
}

TEST_CASE("R01: the built-in values tell a roughness that is 0.01 degrees out") {
    std::vector<IsisValue> values = isis_values();
    expect("pass", {check_isis(values)});
    for (IsisValue& value : values) value.soil.theta_bar_deg += 0.01;
    expect("fail", {check_isis(values)});
}

TEST_CASE("Hapke's model gives CT18.B1's values and is reciprocal") {
    const Hapke soil = hapke_set("ct18b1");
    CHECK(normal_albedo(soil) == Approx(0.0947780753).epsilon(1e-8));
    CHECK(radiance_factor_at(soil, 70, 30, 135) == Approx(0.009834895).epsilon(1e-6));
    CHECK(radiance_factor_at(soil, 70, 30, 50) / std::cos(radians(70.0)) ==
          Approx(radiance_factor_at(soil, 30, 70, 50) / std::cos(radians(30.0))).epsilon(1e-12));
    CHECK(radiance_factor_at(soil, 91, 30, 50) == 0);
}

TEST_CASE("A03: the executed GLSL matches the C++ model, unless it takes the phase angle by acos") {
    const std::string glsl(resource("shaders/hapke.glsl"));
    expect("pass", {check_hapke_glsl(glsl)});
    expect("fail", {check_hapke_glsl(edited(glsl, "tanHalfAngle(light, view)",
                                            "tan(acos(min(dot(light, view), 1.0)) / 2.0)"))});
}

}  // namespace moonsite::testing
