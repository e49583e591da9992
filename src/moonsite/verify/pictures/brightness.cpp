#include "moonsite/verify/pictures/brightness.h"

#include "moonsite/tracer/direct_light.h"
#include "moonsite/verify/pictures/shader_bounce.h"

namespace moonsite {
namespace {

/// Far outside a narrow beam, single precision runs out.
constexpr double faintest = 1e-30;

/// Which ground sees the whole of a light, by both accounts. The shadows' edges are another check's business.
struct FullyLit {
    const DrawnFrame& drawn;  ///< In Mode::sun_visibility.
    const TracedFrame& traced;

    bool operator()(int x, int y) const {
        return drawn.is_terrain(x, y) && drawn.sees_whole_sun(x, y) && traced.sees_whole_sun(x, y);
    }
};

/// The share of pixels that have the tracer's brightness. A solid rock is met by steps, which the two
/// renderers take differently, so at its rim they see other bumps. Such rocks are judged apart.
void add_agreement(Check& check, const DrawnFrame& drawn, const TracedFrame& traced,
                   const std::function<Verdict(int, int)>& agrees) {
    const auto tally = [&](int spacing, bool of_rocks) {
        return tally_pixels(drawn.picture, spacing, [&](int x, int y) {
            return traced.is_solid_rock(x, y) == of_rocks ? agrees(x, y) : std::nullopt;
        });
    };
    add_share(check, "of pixels within 3 %", tally(4, false), 99.8);
    add_share(check, "of solid rocks' pixels within 3 %", tally(1, true), 75);
}

/// The same for the pixels that are fully lit by a distant light.
void add_lit_by(Check& check, const Stage& stage, const DrawnFrame& drawn, const TracedFrame& traced,
                const FullyLit& is_lit, const dvec3& light, double irradiance) {
    const ShaderBounce bounce(stage);
    add_agreement(check, drawn, traced, [&](int x, int y) -> Verdict {
        if (!is_lit(x, y)) return std::nullopt;
        const double expected =
            traced.green(x, y) + traced.scene.gain * irradiance * bounce(traced, x, y, light);
        return drawn.green(x, y) > 0 && within(drawn.green(x, y), expected, 0.03);
    });
}

}  // namespace

Check check_lamplight(Stage& stage) {
    Check check{"C01", "Lamplit ground", {}, "the lamp lights too little ground in T06"};
    const DrawnFrame& drawn = stage.view("T06");
    const TracedFrame& traced = stage.traced_view("T06");
    add_agreement(check, drawn, traced, [&](int x, int y) -> Verdict {
        if (!drawn.is_terrain(x, y) || !traced.is_terrain(x, y) || traced.green(x, y) < faintest)
            return std::nullopt;
        return within(drawn.green(x, y), traced.green(x, y), 0.03);
    });
    return check;
}

Check check_sunlight(Stage& stage) {
    Check check{"C02", "Sunlit ground", {}, "too little ground sees the whole Sun in T01"};
    const TracedFrame& traced = stage.traced_view("T01");
    const Scene& scene = traced.scene;
    add_lit_by(check, stage, stage.view("T01"), traced, {stage.view("T09"), traced}, scene.sun.direction,
               sunlight(scene));
    return check;
}

Check check_bounce(Stage& stage) {
    Check check{
        "C03", "Shadows hold only bounced light", {}, "too little ground is in shadow in T01 and T11"};
    const ShaderBounce bounce(stage);
    const auto measure = [&](const std::string& view, const DrawnFrame& visible) {
        const DrawnFrame& drawn = stage.view(view);
        const TracedFrame& traced = stage.traced_view(view);
        const Scene& scene = traced.scene;
        const Tally tally = tally_pixels(drawn.picture, 3, [&](int x, int y) -> Verdict {
            if (!drawn.is_terrain(x, y) || !visible.sees_no_sun(x, y) || !traced.is_terrain(x, y) ||
                traced.is_solid_rock(x, y))
                return std::nullopt;
            return within(drawn.green(x, y),
                          scene.gain * sunlight(scene) * bounce(traced, x, y, scene.sun.direction), 0.01);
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
    const DrawnFrame& drawn = stage.view("T06");
    const TracedFrame& traced = stage.traced_view("T06");
    const DrawnFrame drawn_plain = stage.shoot(in_mode(drawn.scene, Mode::no_opposition));
    const TracedFrame traced_plain = stage.trace(in_mode(traced.scene, Mode::no_opposition));
    const Tally tally = tally_pixels(drawn.picture, 8, [&](int x, int y) -> Verdict {
        if (!traced.is_terrain(x, y) || traced.is_solid_rock(x, y) ||
            std::min(drawn.green(x, y), traced.green(x, y)) < faintest)
            return std::nullopt;
        return within(drawn.green(x, y) / drawn_plain.green(x, y),
                      traced.green(x, y) / traced_plain.green(x, y), 0.02);
    });
    add_share(check, "of ratios within 2 %", tally, 99.8);
    return check;
}

Check check_glow(Stage& stage) {
    Check check{
        "C06", "The glow round the anti-solar point", {}, "that point is not on sunlit ground in T08"};
    // The middle of T08, out to 6 degrees.
    Scene scene = stage.planned("T08");
    scene.camera.size = {120, 120};
    scene.camera.lens.centre_px = dvec2(scene.camera.size - 1) / 2.0;
    const DrawnFrame drawn = stage.shoot(stage.viewer.scene("T08"), scene.camera.size, scene.camera.lens);
    const TracedFrame traced = stage.trace(scene);
    struct Ring {
        double drawn = 0;
        double traced = 0;
        int pixels = 0;
    };
    Ring inner;
    Ring outer;
    for_each_texel(traced.frame.truth.window(), [&](int x, int y) {
        const double phase = degrees(angle_between(drawn.sun, -drawn.ray(x, y)));
        if (!drawn.is_terrain(x, y) || !traced.sees_whole_sun(x, y) ||
            (phase > 0.5 && (phase < 4 || phase > 6)))
            return;
        Ring& ring = phase < 1 ? inner : outer;
        ring = {ring.drawn + drawn.green(x, y), ring.traced + traced.green(x, y), ring.pixels + 1};
    });
    if (std::min(inner.pixels, outer.pixels) < 10) return check;
    const auto fall = [&](double Ring::* sum) {
        return 100 * (1 - outer.*sum / outer.pixels / (inner.*sum / inner.pixels));
    };
    check.measurements.push_back(Measurement::within("% fall from 0-0.5° to 4-6°, by the tracer", "picture",
                                                     fall(&Ring::drawn), fall(&Ring::traced), 10));
    if (stage.site.config().light.hapke_set == "ct18b1")
        check.measurements.push_back(
            {"% fall from 0-0.5° to 4-6°, by design", "picture", fall(&Ring::drawn), 32.5, 20, 45});
    return check;
}

Check check_earthshine(Stage& stage) {
    Check check{"C08", "Earthlit ground", {}, "too little ground is in earthshine at night"};
    // From above the path, since a low Earth may leave the rover's own view in shadow.
    const auto from_above = [&](const Scene& scene) {
        return seen_from(scene, scene.camera.eye + dvec3(0, 0, 4.5),
                         camera_axes(attitude(azimuth_deg(scene.earth.direction) + 180, -30, 0)));
    };
    Scene scene = from_above(stage.planned("T17"));
    const double irradiance = earthlight(scene, stage.site.config().light);
    if (scene.gain * irradiance <= 1e-3) return check;  // which the shader does not draw
    const DrawnFrame drawn = stage.shoot(from_above(stage.viewer.scene("T17")));
    const TracedFrame traced = stage.trace(scene);

    // Only the Sun's visibility can be shown, so it stands in: at a quarter of its distance, as wide as the
    // Earth.
    scene.mode = Mode::sun_visibility;
    scene.sun = {scene.earth.direction, astronomical_unit_m / 4};
    scene.earth = {-scene.sun.direction, earth_mean_distance_m, 0};
    add_lit_by(check, stage, drawn, traced, {stage.shoot(scene), stage.trace(scene)}, scene.sun.direction,
               irradiance);
    return check;
}

}  // namespace moonsite
