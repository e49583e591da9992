// The soil's photometry as a telescope sees it, and a spacecraft.
#include "moonsite/photometry/lights.h"
#include "moonsite/verify/audit/anchors.h"
#include "moonsite/verify/audit/soil.h"
#include "support/rasters.h"
#include "support/stage.h"

namespace moonsite::testing {

TEST_CASE("A02, A05 to A08: each set's constants follow from their sources, and no others do") {
    const auto spoilt = [](const char* set, double Hapke::* parameter, double factor) {
        Hapke soil = hapke_set(set);
        soil.*parameter *= factor;
        return check_soil(set, soil);
    };
    expect("pass", check_soil("ct18b1", hapke_set("ct18b1")));
    expect(
        "fail",
        {named("A02", spoilt("ct18b1", &Hapke::hc, 1.01)), named("A02", spoilt("ct18b1", &Hapke::hs, 1.01)),
         named("A05", spoilt("ct18b1", &Hapke::w, 1.3)), named("A06", spoilt("ct18b1", &Hapke::bs0, 0.95)),
         named("A07", spoilt("ct18b1", &Hapke::hc, 2.5)),
         named("A08", spoilt("ct18b1", &Hapke::bs0, 1.00001))});
    for (const char* set : {"lroc_mare", "lroc_highland"}) {
        const std::vector<Check> sound = check_soil(set, hapke_set(set));
        expect("pass", {named("A05", sound), named("A06", sound)});
        expect("skip", {named("A02", sound), named("A07", sound), named("A08", sound)});
        expect("fail",
               {named("A05", spoilt(set, &Hapke::w, 1.1)), named("A06", spoilt(set, &Hapke::hs, 1.3))});
    }
}

TEST_CASE("A04: Hapke's H function of 2002 is near the exact one, and that of 1981 is not") {
    const double w = hapke_set(GENERATE("ct18b1", "lroc_mare", "lroc_highland")).w;
    const auto of_1981 = [](double albedo, double x) {
        return (1 + 2 * x) / (1 + 2 * x * std::sqrt(1 - albedo));
    };
    expect("pass", {check_h_function(w)});
    expect("fail", {check_h_function(w, of_1981)});
}

TEST_CASE("C09: earthshine is CT18.B1's, from the Earth's centre") {
    expect("pass", {check_full_earth(0.226, earthshine(0.226, 0, earth_mean_distance_m))});
    expect("fail", {check_full_earth(0.226, earthshine(0.226, 0, earth_mean_distance_m - earth_radius_m))});
}

TEST_CASE("R02: without shadow hiding, the disk's phase curve is not ROLO's") {
    Hapke soil = hapke_set("lroc_mare");
    expect("pass", {check_rolo(rolo_values(), soil)});
    soil.bs0 = 0;
    expect("fail", {check_rolo(rolo_values(), soil)});
}

TEST_CASE("R02: the whole disk's phase curve follows ROLO's") {
    const fs::path data = reference_data();
    if (data.empty()) return;
    std::vector<RoloValue> values;
    for (const Row& row : read_table(data / "photometry/rolo_phase_curve_554nm.csv")) {
        if (row["phase_deg"] >= 2 && row["phase_deg"] <= 90)
            values.push_back({row["phase_deg"], row["disk_equivalent_reflectance"]});
    }
    CHECK(values.size() == 22);
    expect("pass", {check_rolo(values)});
}

TEST_CASE("Seen from above, the NAC DEM looks like its photograph") {
    const fs::path data = reference_data();
    if (data.empty()) return;
    const fs::path dem = data / "dem/nac_stereo_asp_1m.tif";
    const bool with_detail = GENERATE(false, true);
    const std::vector<std::string> bare{"dems=[{file: '" + dem.string() + "', detail_below_m: 0}]",
                                        "relief.rms_at_1m_m=0", "craters.equilibrium=0", "rocks.cover=0"};
    FreshStage stage("mare", with_detail ? std::vector{"dems=['" + dem.string() + "']"} : bare);
    constexpr double height_m = 5000;
    const ivec2 size(540, 500);
    Scene scene = seen_from(stage.viewer.scene("T01", parse_utc("2010-09-24T03:58:30")), {0, 0, height_m},
                            {1, 0, 0, 0, -1, 0, 0, 0, -1});
    const auto photograph = open_raster(data / "photometry/nac_image_M139939938LE.tif");

    const auto smoothed = [](const Raster<double>& image, int reach) {
        Raster<double> result(image.window().grown(-11), 0);
        for_each_texel(result.window(), [&](int x, int y) {
            for_each_texel(Window{0, 0, 1, 1}.grown(reach), [&](int i, int j) {
                result.at(x, y) += std::exp(-(i * i + j * j) / 18.0) * image.at(x + i, y + j);
            });
        });
        return result;
    };
    constexpr int blurred = 9;  // the reach of a Gaussian of 3 pixels
    const auto correlation = [&](int reach) {
        const Raster<double> real = smoothed(pixels_of(*photograph), reach);
        const DrawnFrame shot = stage.shoot(scene, size, Lens{dvec2(height_m), dvec2(size - 1) / 2.0});
        const Place place = stage.frame.place();
        const auto drawn = draw_raster(
            fmt::format("+proj=ortho +lat_0={} +lon_0={}", place.latitude_deg, place.longitude_deg), place,
            size, {1, -1}, [&](const dvec3& direction) {
                const dvec2 pixel =
                    stage.frame.map_position(direction) * dvec2(1, -1) + dvec2(size - 1) / 2.0;
                return shot.green(round_int(pixel.x), round_int(pixel.y));
            });
        const Raster<double> ours = smoothed(warped_like(*drawn, *photograph), reach);
        dmat3 sums(0);
        for_each_texel(real.window(), [&](int x, int y) {
            sums += glm::outerProduct(dvec3(real.at(x, y), ours.at(x, y), 1),
                                      dvec3(real.at(x, y), ours.at(x, y), 1));
        });
        const auto covariance = [&](int a, int b) {
            return sums[a][b] - sums[a][2] * sums[b][2] / sums[2][2];
        };
        return covariance(0, 1) / std::sqrt(covariance(0, 0) * covariance(1, 1));
    };
    const double forward = correlation(blurred);
    const double sharp = correlation(0);
    scene.sun.direction *= dvec3(-1, -1, 1);
    const double reversed = correlation(blurred);
    fmt::print(
        "NAC photograph, detail {}: correlation {:.3f} blurred, {:.3f} not, and {:.3f} with the Sun "
        "reversed\n",
        with_detail ? "on" : "off", forward, sharp, reversed);
    if (!with_detail) CHECK(forward >= 0.90);
    CHECK(reversed < 0);
}

}  // namespace moonsite::testing
