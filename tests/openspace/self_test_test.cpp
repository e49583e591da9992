// The self-test's verdicts, and the tone curve, with the stand-in in OpenSpace's place.
#include "moonsite/io/png.h"
#include "moonsite/openspace/install.h"
#include "support/stage.h"

namespace moonsite::testing {
namespace {

constexpr ivec2 shot_size{128, 72};

/// Runs the self-test profile, and saves what it asks for as OpenSpace would.
void run_self_test(Renderer& renderer, const fs::path& user_dir, const fs::path& folder) {
    fs::create_directories(folder);
    StandIn openspace(user_dir, "moonsite_self_test");
    Json state = openspace.inventory();
    for (int taken = 0; state["shut_down"] == false; state = openspace.inventory()) {
        if (state["screenshots"] > taken) {
            write_file(folder / fmt::format("OpenSpace_{:06}.png", taken++),
                       Png(renderer.draw(openspace.state()).displayed()).pieces());
        }
        openspace.frame(0.5);
    }
    for (const std::string made : state["folders"])
        fs::create_directories(folder / made.substr(made.find("report_")));
}

}  // namespace

TEST_CASE_METHOD(WithSite, "The self-test passes with rays 1/512 pixel off, and names the cause of a fault") {
    REQUIRE((*this)("make-assets --user-dir u --self-test").status == 0);
    const fs::path assets = scratch / "u/data/assets/moonsite/moonsite";
    const fs::path shots = scratch / "u/screenshots/moonsite_self_test";
    {
        Lens lens = Lens::with_field(shot_size, 80);
        lens.centre_px += dvec2(1, -1) / 512.0;
        Renderer renderer({.size = shot_size, .lens = lens, .shaders_tone = true});
        run_self_test(renderer, scratch / "u", shots);
        const auto with_fault = [&](const char* name, const char* file, const char* from, const char* to) {
            const std::string sound = read_text(assets / file);
            write_file(assets / file, {bytes_of(edited(sound, from, to))});
            run_self_test(renderer, scratch / "u", scratch / name);
            write_file(assets / file, {bytes_of(sound)});
        };
        with_fault("bright", "controls.asset", "view.sun)", "1.1 * view.sun)");
        with_fault("moved", "controls.asset", "Position = view.offset",
                   "Position = vector.scaled(view.offset, 0.8)");
    }
    const Outcome sound = (*this)("mv output/site elsewhere && render-view elsewhere --compare u");
    INFO(sound.out << sound.err);
    CHECK(sound.status == 0);
    CHECK(mentions(sound.out, "; 500.0 ms a frame"));
    CHECK(mentions(sound.out, "128 x 72 by the stand-in"));
    CHECK(mentions(read_text(scratch / "output/compare.html"), "T19 pass"));
    CHECK(mentions((*this)("render-view --compare u").err, "which is gone; give the site's folder"));

    for (const auto& [folder, cause] :
         {std::pair{"bright", "wrong light direction or exposure"}, {"moved", "camera moved"}}) {
        const Outcome faulty = (*this)(fmt::format("render-view elsewhere --compare {}", folder));
        INFO(faulty.out);
        CHECK(faulty.status == 1);
        CHECK(mentions(faulty.out, "T01 FAIL"));
        CHECK(mentions(faulty.out, cause));
    }
}

TEST_CASE("Any radiance has a display code") {
    for (const float value : {-8e-11F, -HUGE_VALF, std::nanf("")}) CHECK(shown_as(value, Tone::srgb) == 0);
    CHECK(shown_as(HUGE_VALF, Tone::srgb) == 255);
}

TEST_CASE("Lit ground is a middle grey by day, at sunset and by earthshine") {
    const Scratch scratch;
    const Site site(make_site(small_site({"finest_texel_m=0.125", "rover.waypoints_m=[[50,0],[-50,0]]"}),
                              scratch / "site"));
    TemporaryInstall installed(site);
    Renderer renderer({.size = shot_size, .shaders_tone = true});
    const auto lit_median = [&](const char* id, std::optional<Instant> time = {}) {
        const EngineState state = installed.views.state(id, time);
        const Image image = renderer.draw(state).displayed();
        Scene scene = in_mode(decode(state), Mode::sun_visibility);
        if (scene.sun.brightness == 0) scene.sun = scene.earth;
        const Picture visibility = renderer.draw(encode(scene, state));
        std::vector<int> greys;
        for_each_texel({0, 0, shot_size.x, shot_size.y}, [&](int x, int y) {
            if (visibility.radiance(x, y).r > 0.3) greys.push_back(image.pixel(x, y)[1]);
        });
        std::ranges::sort(greys);
        return greys.size() < 20 ? 0 : greys[greys.size() / 2];
    };
    for (const char* id : {"T01", "T10", "T11", "T17"}) {
        CAPTURE(id);
        CHECK(lit_median(id) == Approx(135).margin(75));
    }
    // The Sun sinks half a degree an hour.
    CHECK(lit_median("T10", installed.views.times().evening.time + 19.7 * 3600) == Approx(135).margin(75));
}

}  // namespace moonsite::testing
