#include "moonsite/verify/pictures/brightness.h"

#include "moonsite/core/raster.h"

namespace moonsite {
namespace {

/// The ground in a pixel, if nothing stands between it and the lamp.
std::optional<Truth> lamplit_truth(const Stage& stage, const DrawnFrame& shot, int x, int y) {
    const std::optional<Truth> truth = shot.is_terrain(x, y) ? stage.oracle.truth(shot, x, y) : std::nullopt;
    if (!truth || stage.site.config().light.lamp_intensity_cd == 0) return std::nullopt;
    const dvec3 lamp = stage.oracle.to_lamp(shot, *truth);
    // Only a tilted camera can see ground that its lamp cannot.
    const bool shadowed = shot.to_site[1].z < 0.995 && !stage.oracle.sees(*truth, lamp, glm::length(lamp));
    return shadowed || stage.oracle.may_meet_prop(*truth, lamp) ? std::nullopt : truth;
}

/// Of the pixels that see the whole of a distant light, as `visible` shows, those with its brightness.
Tally lit_by(const Stage& stage, const DrawnFrame& shot, const DrawnFrame& visible, const dvec3& light,
             double irradiance) {
    return tally_pixels(shot.picture, 4, [&](int x, int y) -> Verdict {
        const auto truth = shot.is_terrain(x, y) && visible.sees_whole_sun(x, y)
                               ? stage.oracle.truth(shot, x, y)
                               : std::nullopt;
        if (!truth) return std::nullopt;
        const double expected =
            irradiance * (Oracle::direct(*truth, light) + stage.oracle.bounced(*truth, light));
        return shot.green(x, y) > 0 && within(shot.green(x, y), expected, 0.03);
    });
}

}  // namespace

Check check_lamplight(Stage& stage) {
    Check check{"C01", "Lamplit ground", {}, "the lamp lights too little ground in T06"};
    const DrawnFrame& shot = stage.view("T06");
    const double gain = stage.gain("T06");
    const Tally tally = tally_pixels(shot.picture, 4, [&](int x, int y) -> Verdict {
        const std::optional<Truth> truth = lamplit_truth(stage, shot, x, y);
        if (!truth) return std::nullopt;
        const double expected = gain * stage.oracle.lamplight_on(shot, *truth) *
                                Oracle::direct(*truth, stage.oracle.to_lamp(shot, *truth));
        // Far outside a narrow beam, single precision runs out.
        if (expected > 0 && expected < 1e-30) return std::nullopt;
        return within(shot.green(x, y), expected, 0.03);
    });
    add_share(check, "of pixels within 3 %", tally, 99.8);
    return check;
}

Check check_sunlight(Stage& stage) {
    Check check{"C02", "Sunlit ground", {}, "too little ground sees the whole Sun in T01"};
    const DrawnFrame& shot = stage.view("T01");
    const double irradiance = stage.gain("T01") * stage.oracle.sunlight(shot);
    add_share(check, "of pixels within 3 %", lit_by(stage, shot, stage.view("T09"), shot.sun, irradiance),
              99.8);
    return check;
}

Check check_bounce(Stage& stage) {
    Check check{
        "C03", "Shadows hold only bounced light", {}, "too little ground is in shadow in T01 and T11"};
    const auto measure = [&](const std::string& view, const DrawnFrame& visible) {
        const DrawnFrame& shot = stage.view(view);
        const double irradiance = stage.gain(view) * stage.oracle.sunlight(shot);
        const Tally tally = tally_pixels(shot.picture, 3, [&](int x, int y) -> Verdict {
            const auto truth = shot.is_terrain(x, y) && visible.sees_no_sun(x, y)
                                   ? stage.oracle.truth(shot, x, y)
                                   : std::nullopt;
            if (!truth) return std::nullopt;
            return within(shot.green(x, y), irradiance * stage.oracle.bounced(*truth, shot.sun), 0.01);
        });
        add_share(check, "of " + view + "'s pixels within 1 %", tally, 97, 50);
    };
    measure("T01", stage.view("T09"));
    // With the Sun behind, shadows may all hide behind what casts them.
    if (check.measurements.empty())
        measure("T11", stage.shoot(in_mode(stage.view("T11").scene, Mode::sun_visibility)));
    return check;
}

Check check_lamp_surge(Stage& stage) {
    Check check{"C05", "The opposition effect by the lamp", {}, "the lamp lights too little ground in T06"};
    const DrawnFrame& with = stage.view("T06");
    const DrawnFrame without = stage.shoot(in_mode(with.scene, Mode::no_opposition));
    const Tally tally = tally_pixels(with.picture, 8, [&](int x, int y) -> Verdict {
        const auto truth = with.green(x, y) > 1e-30 ? lamplit_truth(stage, with, x, y) : std::nullopt;
        if (!truth) return std::nullopt;
        Truth plain = *truth;
        plain.material.bs0 = plain.material.bc0 = 0;
        const dvec3 lamp = stage.oracle.to_lamp(with, plain);
        return within(with.green(x, y) / without.green(x, y),
                      Oracle::direct(*truth, lamp) / Oracle::direct(plain, lamp), 0.02);
    });
    add_share(check, "of ratios within 2 %", tally, 99.8);
    return check;
}

Check check_glow(Stage& stage) {
    Check check{
        "C06", "The glow round the anti-solar point", {}, "that point is not on sunlit ground in T08"};
    // The middle of T08, out to 6 degrees.
    constexpr ivec2 size(120, 120);
    const Lens lens{Lens::with_field(Stage::usual_size, 80).focal_px, dvec2(size - 1) / 2.0};
    const DrawnFrame shot = stage.shoot(stage.viewer.scene("T08"), size, lens);
    std::array<dvec3, 2> rings{};  // drawn, predicted, and count
    for_each_texel({0, 0, size.x, size.y}, [&](int x, int y) {
        const double phase = degrees(angle_between(shot.sun, -shot.ray(x, y)));
        if (!shot.is_terrain(x, y) || (phase > 0.5 && (phase < 4 || phase > 6))) return;
        const std::optional<Truth> truth = stage.oracle.truth(shot, x, y);
        if (!truth || stage.oracle.may_meet_prop(*truth, shot.sun) || !stage.oracle.sees(*truth, shot.sun))
            return;
        rings.at(phase < 1 ? 0 : 1) += dvec3(shot.green(x, y), Oracle::direct(*truth, shot.sun), 1);
    });
    if (std::min(rings[0].z, rings[1].z) < 10) return check;
    const dvec3 fall = 100.0 * (1.0 - rings[1] / rings[1].z / (rings[0] / rings[0].z));
    check.measurements.push_back(
        Measurement::within("% fall from 0-0.5° to 4-6°, by the oracle", "picture", fall.x, fall.y, 10));
    if (stage.site.config().light.hapke_set == "ct18b1")
        check.measurements.push_back(
            {"% fall from 0-0.5° to 4-6°, by design", "picture", fall.x, 32.5, 20, 45});
    return check;
}

Check check_earthshine(Stage& stage) {
    Check check{"C08", "Earthlit ground", {}, "too little ground is in earthshine at night"};
    // From above the path, since a low Earth may leave the rover's own view in shadow.
    Scene scene = stage.viewer.scene("T17");
    const dmat3 body = attitude(azimuth_deg(sky_from_site(stage.frame, scene.time).earth) + 180, -30, 0);
    const dvec3 eye = scene.camera.eye + dvec3(0, 0, 4.5);
    const DrawnFrame shot = stage.shoot(seen_from(scene, eye, {body[0], -body[2], body[1]}));
    const double irradiance = stage.gain("T17") * stage.oracle.earthlight(shot);
    if (irradiance <= 1e-3) return check;  // which the shader does not draw

    // Only the Sun's visibility can be shown, so it stands in: at a quarter of its distance, as wide as the
    // Earth.
    scene = in_mode(shot.scene, Mode::sun_visibility);
    scene.sun = {scene.earth.direction, astronomical_unit_m / 4};
    scene.earth = {-scene.sun.direction, earth_mean_distance_m, 0};
    add_share(check, "of pixels within 3 %", lit_by(stage, shot, stage.shoot(scene), shot.earth, irradiance),
              99.8);
    return check;
}

}  // namespace moonsite
