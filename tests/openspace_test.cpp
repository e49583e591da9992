#include "moonsite/openspace/install.h"
#include "moonsite/openspace/lua_data.h"
#include "moonsite/render/standin.h"
#include "moonsite/site/views.h"
#include "support/support.h"

namespace moonsite::testing {
namespace {

/// A small site installed in a user folder with an awkward name.
struct Installed {
    Scratch scratch;
    Site site{make_site(small_site({"rover.waypoints_m=[[50,0],[-50,0]]", "finest_texel_m=0.125",
                                    "site={latitude_deg: -30, longitude_deg: 300}"}),
                        scratch / "site")};
    fs::path user = scratch / "my \"user\" ]] földer";
    BundleNames names{"demo"};
    std::string notes = install(make_bundle(site, names, true), user);

    void edit(const std::string& file, const std::string& from, const std::string& to) const {
        const fs::path path = user / names.asset_folder() / file;
        std::string text = read_text(path);
        REQUIRE(mentions(text, from));
        write_file(path, {bytes_of(text.replace(text.find(from), from.size(), to))});
    }

    /// The larger error of the Sun and Earth directions that reach the site's shader.
    double light_error_deg(const SceneState& scene) const {
        const ModelState& model = scene.models.at(0);
        const Sky sky = sky_from_site(site.frame(), scene.time);
        return degrees(std::max(angle_between(model.lights.at(0).direction, model.to_view() * sky.sun),
                                angle_between(model.lights.at(1).direction, model.to_view() * sky.earth)));
    }
};

dvec3 eye_of(const SceneState& scene) {
    return -scene.models.at(0).origin * scene.models.at(0).to_view();
}

}  // namespace

TEST_CASE_METHOD(Installed,
                 "A17: every key selects its view, with true lights and the lamp on the camera's axes") {
    StandIn openspace(user, "demo");
    for (const View& view : plan_tour(site, read_rover_csv(site.file("rover_path.csv"))).views) {
        CAPTURE(view.id);
        openspace.press(view.key);
        const SceneState scene = openspace.scene();
        CHECK(scene.time == view.moment.time);
        CHECK(light_error_deg(scene) < 0.001);
        const ModelState& model = scene.models.at(0);
        CHECK(model.lights.at(4).intensity ==
              Approx(glm::length(sky_from_site(site.frame(), scene.time).sun) / astronomical_unit_m)
                  .epsilon(2e-5));
        CHECK(mentions(
            openspace.inventory()["properties"]["Dashboard.Moonsite_demo_Site_Text.Text"].get<std::string>(),
            view.id));
        if (model.diffuse == 0) continue;
        CHECK(angle_between(model.lights.at(2).direction, {0, 0, -1}) < 1e-5);
        CHECK(angle_between(model.lights.at(3).direction, {0, 1, 0}) < 1e-5);
    }
    openspace.run("openspace.time.setDeltaTime(3600)");
    openspace.frame(50);
    CHECK(light_error_deg(openspace.scene()) < 0.001);

    edit("nodes.asset", "FAR = 1e9", "FAR = 1");
    CHECK(light_error_deg(StandIn(user, "demo").scene()) > 1);
}

TEST_CASE_METHOD(Installed, "C10: the rover covers 30 m in 30 s at eye height") {
    StandIn openspace(user, "demo");
    const dvec3 start = eye_of(openspace.scene());
    openspace.frame(30);
    const dvec3 end = eye_of(openspace.scene());
    CHECK(glm::distance(dvec2(end - start), dvec2(-30, 0)) < 0.01);
    const Atlas atlas = site.atlas();
    double ground = 0;
    for (int i = -115; i <= 115; ++i) ground += atlas.height_m({end.x + 0.01 * i, 0}).value_or(1e9) / 231;
    CHECK(end.z - ground == Approx(1.524).margin(0.01));
}

TEST_CASE_METHOD(Installed, "A18: the asset unloads cleanly, loads again, and every action runs") {
    StandIn openspace(user, "demo");
    const Json loaded = openspace.inventory();
    CHECK(loaded["properties"]["Scene.Moon.Renderable.Enabled"] == false);
    for (const std::string action : loaded["actions"]) openspace.trigger(action);
    openspace.unload_assets();
    const Json unloaded = openspace.inventory();
    CHECK(unloaded["nodes"] == Json{"Moon"});
    CHECK(unloaded["actions"].empty());
    CHECK(unloaded["scripts"].empty());
    CHECK(unloaded["properties"]["Scene.Moon.Renderable.Enabled"] == true);
    CHECK(unloaded["properties"]["NavigationHandler.OrbitalNavigator.LimitZoom.MinimumAllowedDistance"] ==
          10);
    openspace.reload_assets();
    CHECK(openspace.inventory()["nodes"] == loaded["nodes"]);
}

TEST_CASE_METHOD(Installed, "The show profile clears the screen and lights the sky, until it is unloaded") {
    StandIn openspace(user, "demo_show");
    const auto property = [&](const char* uri) { return openspace.inventory()["properties"][uri]; };
    CHECK(property("Dashboard.IsEnabled") == false);
    CHECK(property("Scene.Sun.Renderable.Enabled") == true);
    CHECK(property("Scene.Earth.Renderable.PerformShading") == true);
    openspace.trigger("moonsite.demo.night");
    CHECK(openspace.scene().models.at(0).diffuse == 1);
    openspace.trigger("moonsite.demo.lamp");
    openspace.trigger("moonsite.demo.brighter");
    CHECK(openspace.scene().models.at(0).diffuse == 0);
    CHECK(std::pow(10, 6 * openspace.scene().models.at(0).ambient) == Approx(2000));
    openspace.unload_assets();
    CHECK(property("Dashboard.IsEnabled") == true);
    CHECK(property("Scene.Sun.Renderable.Enabled") == false);
    CHECK(openspace.inventory()["layers"].empty());
}

TEST_CASE_METHOD(Installed, "Only our own stale models leave OpenSpace's cache, and only on request") {
    scratch.write("OpenSpace/openspace.cfg", "");
    const std::string current =
        "OpenSpace/cache/moonsite_site_" + site.manifest().files.at("site.glb") + ".glb/1/model";
    const std::string stale = "OpenSpace/cache/moonsite_site_0123456789abcdef.glb/1/model";
    const std::string foreign = "OpenSpace/cache/site_0123456789abcdef.glb/1/model";
    for (const std::string& entry : {current, stale, foreign})
        scratch.write(entry, std::string(2'000'000, 'x'));
    CHECK(mentions(run(scratch, "make-assets site --user-dir OpenSpace").out, "holds 2 MB"));
    CHECK(fs::exists(scratch / "OpenSpace/user/data/profiles/moonsite.profile"));
    CHECK(fs::exists(scratch / stale));
    CHECK(run(scratch, "OPENSPACE_USER=OpenSpace/user make-assets site --clean-cache").status == 0);
    CHECK(!fs::exists(scratch / stale));
    CHECK(fs::exists(scratch / current));
    CHECK(fs::exists(scratch / foreign));
}

TEST_CASE_METHOD(Installed, "A user folder still works after it is moved") {
    fs::rename(user, scratch / "elsewhere");
    CHECK(mentions(StandIn(scratch / "elsewhere", "demo").scene().models.at(0).geometry, "elsewhere"));
}

TEST_CASE_METHOD(Installed, "The self-test takes a screenshot of each view at its own time, and quits") {
    StandIn openspace(user, "demo_self_test");
    const Tour tour = plan_tour(site, read_rover_csv(site.file("rover_path.csv")));
    std::size_t shots = 0;
    for (int frame = 0; frame < 200 && openspace.inventory()["shut_down"] == false; ++frame) {
        openspace.frame(1);
        if (openspace.inventory()["screenshots"] > shots)
            CHECK(openspace.scene().time == tour.views.at(shots++).moment.time);
    }
    CHECK(shots == 19);
    CHECK(openspace.inventory()["shut_down"] == true);
}

TEST_CASE_METHOD(Installed, "The stand-in refuses what OpenSpace would get wrong") {
    const auto [file, from, to, cause] = GENERATE(table<std::string, std::string, std::string, std::string>({
        {"nodes.asset", "AmbientIntensity", "AmbientIntensty", "AmbientIntensty is not a known key"},
        {"nodes.asset", "asset.resource(shader)", "shader", "full path"},
        {"nodes.asset", "RenderBinMode = \"Opaque\",", "", "lacks RenderBinMode"},
        {"site.asset", "Documentation = name,", "", "lacks Documentation"},
        {"site.asset", "Scene.Moon.Renderable", "Scene.Mon.Renderable", "stock Moon would be drawn"},
        {"controls.asset", "local view = data", "view = data", "undeclared global"},
        {"controls.asset", "set(\"DiffuseIntensity\", view", "set(\"Diffuse\", view", "no property"},
        {"controls.asset", "Position = view.offset,", "Position = view.offset, Pitch = math.pi / 2,",
         "loses the heading"},
        {"controls.asset", "time.setDeltaTime", "time.setRate", "not a function"},
    }));
    edit(file, from, to);
    CHECK(mentions(refusal([&] {
                       StandIn openspace(user, "demo");
                       openspace.press("2");
                       openspace.scene();
                   }),
                   cause));
}

TEST_CASE_METHOD(Installed, "As in OpenSpace, pausing cancels a time that was set in the same frame") {
    StandIn openspace(user, "demo");
    const Instant before = openspace.scene().time;
    openspace.run("openspace.time.setTime(0) openspace.time.setPause(true)");
    CHECK(openspace.scene().time == before);
}

TEST_CASE_METHOD(Installed, "Reinstalling and removing touch only our unchanged files") {
    write_file(user / names.asset_folder() / "mine.asset", {bytes_of(std::string("mine"))});
    install(make_bundle(site, BundleNames("other"), false), user);
    const auto other = contents_of(user / "data/assets/moonsite/other");
    edit("lighting.glsl", "MODE_LAMBERT", "MY_EDIT");

    const Site second(make_site(small_site({"seed=2"}), scratch / "second"));
    CHECK(mentions(install(make_bundle(second, names, false), user), "You had edited lighting.glsl"));
    const auto is_model = [](const auto& entry) { return entry.first.ends_with(".glb"); };
    CHECK(std::ranges::count_if(contents_of(user / names.asset_folder()), is_model) == 2);
    CHECK(mentions(StandIn(user, "demo").scene().models.at(0).geometry,
                   second.manifest().files.at("site.glb")));
    CHECK(!fs::exists(user / "data/profiles/demo_self_test.profile"));

    uninstall(names, user);
    const auto left = contents_of(user / names.asset_folder());
    REQUIRE(left.size() == 2);
    CHECK(mentions(read_text(user / names.asset_folder() / left.begin()->first), "MY_EDIT"));
    CHECK(left.contains("mine.asset"));
    CHECK(!fs::exists(user / "data/profiles/demo.profile"));
    CHECK(contents_of(user / "data/assets/moonsite/other") == other);

    write_file(user / "data/profiles/show.profile", {bytes_of(std::string("{}"))});
    CHECK(mentions(refusal([&] { install(make_bundle(site, BundleNames("show"), false), user); }),
                   "not installed by Moonsite"));
}

TEST_CASE_METHOD(Installed, "Any text stays text in Lua") {
    const std::string text("a\"b\\n]]\n--\0é", 13);
    CHECK(StandIn(user, "demo").run("return " + lua_literal({{"name", text}}))["name"] == text);
}

}  // namespace moonsite::testing
