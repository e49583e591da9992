#include "moonsite/geo/times_of_day.h"
#include "moonsite/verify/audit/anchors.h"
#include "support/stage.h"

namespace moonsite::testing {

TEST_CASE("A09, A10: the Moon's orientation, the Sun and the Earth agree with SPICE") {
    const fs::path data = reference_data();
    if (data.empty()) return;
    std::vector<OrientationValue> orientations;
    for (const Row& row : read_table(data / "ephemeris/iau_moon_orientation.csv")) {
        dmat3 matrix(0);
        for (int i = 0; i < 9; ++i) matrix[i % 3][i / 3] = row[fmt::format("m{}{}", i / 3 + 1, i % 3 + 1)];
        orientations.push_back({row["tdb_s_past_j2000"], matrix});
    }
    std::vector<SkyValue> skies;
    for (const Row& row : read_table(data / "ephemeris/sun_earth_topocentric.csv")) {
        skies.push_back({{row["lat_deg"], row["lon_east_deg"]},
                         parse_utc(row.text.at("utc")),
                         bearing(row["sun_az_geo_deg"], row["sun_el_geo_deg"]),
                         bearing(row["earth_az_geo_deg"], row["earth_el_geo_deg"])});
    }
    CHECK(orientations.size() == 12);
    CHECK(skies.size() == 159);
    expect("pass", {check_orientation(orientations), check_sky(skies)});
}

TEST_CASE("A09, A10: the built-in values tell a clock that is late") {
    std::vector<OrientationValue> orientations = orientation_values();
    std::vector<SkyValue> skies = sky_values();
    expect("pass", {check_orientation(orientations), check_sky(skies)});
    for (OrientationValue& value : orientations) value.time += 1;
    for (SkyValue& value : skies) value.time += 100;
    expect("fail", {check_orientation(orientations), check_sky(skies)});
}

TEST_CASE("The Sun during the Apollo 11 moonwalk is where JPL Horizons has it") {
    const dvec3 sun = sky_from_site(SiteFrame({0.67409, 23.47298}), parse_utc("1969-07-21 03:15")).sun;
    CHECK(elevation_deg(sun) == Approx(14.246).margin(0.01));
    CHECK(azimuth_deg(sun) == Approx(88.84).margin(0.01));
}

TEST_CASE("The usual spellings of a time agree") {
    for (const char* text : {"2026-10-17T12:00:16", "2026-10-17t12:00:16.000Z", " 2026/10/17 12:00:16 UTC",
                             "2026 OCT 17 12:00:16", "17 October 2026 12:00:16", "2026-10-17T14:00:16+02:00",
                             "2026-290T12:00:16", "2026290T120016", "20261017T120016Z",
                             "20261017T140016+0200", "Oct 17, 2026 12:00:16 pm", "17th Oct 2026, 12:00:16",
                             "2026-10-17 07:00:16 UTC−5", "2026-10-17T12:00:16,0"}) {
        INFO(text);
        CHECK(parse_utc(text) == Approx(845510485.184).epsilon(0).margin(1e-3));
    }
    CHECK(format_utc(parse_utc("2016-12-31T23:59:60")) == "2016-12-31T23:59:60");
    CHECK(format_utc(parse_utc("2024-366 12:30 am")) == "2024-12-31T00:30:00");
    CHECK(format_utc(parse_utc("2026-10-17T12:00:16.025"), 3) == "2026-10-17T12:00:16.025");
    CHECK(mentions(refusal([] { parse_utc("2026-366"); }), "no such time"));
    CHECK(mentions(refusal([] { parse_utc("2026-10-17 13:00 pm"); }), "no such time"));
    CHECK(mentions(refusal([] { parse_utc("01/02/2026"); }), "year first"));
    CHECK(mentions(refusal([] { parse_utc("2026-02-30"); }), "no such time"));
    CHECK(mentions(refusal([] { parse_utc("2026-02-03 12:00:61"); }), "no such time"));
    CHECK(mentions(refusal([] { parse_utc("1850-01-01"); }), "1900 to 2099"));
}

TEST_CASE("The site frame curves away, and has a north at the pole") {
    const SiteFrame frame({-90, 40}, -3000);
    CHECK(place_of(frame.direction({0, 1000})).longitude_deg == Approx(40));
    const dvec3 point = frame.cartesian({3e4, 4e4}, 0);
    CHECK(point.z == Approx(-718.37).margin(0.01));
    CHECK(glm::distance(frame.map_and_height(point), dvec3(3e4, 4e4, 0)) < 1e-6);
}

TEST_CASE("Times of day follow the skyline") {
    Skyline skyline{std::vector<double>(360, 0)};
    const Instant date = parse_utc("2026-10-17");
    CHECK(times_of_day(SiteFrame({0.67409, 23.47298}), skyline, date).morning.time ==
          Approx(parse_utc("2026-10-17T12:00:16")).epsilon(0).margin(1.5));
    CHECK(mentions(times_of_day(SiteFrame({10, 180}), skyline, date).night.caveat, "Earth is below"));

    // A wall all round the pole, but for a gap.
    const SiteFrame pole({-89, 0});
    std::ranges::fill(skyline.elevations_deg, 10);
    std::fill_n(skyline.elevations_deg.begin() + 200, 20, 0);
    const Moment morning = times_of_day(pole, skyline, date).morning;
    CHECK(skyline.clearance_deg(sky_from_site(pole, morning.time).sun) > 0.3);
    CHECK(mentions(morning.caveat, "No clear 12 degree Sun"));
}

}  // namespace moonsite::testing
