#include "moonsite/openspace/install.h"
#include "moonsite/openspace/lua_data.h"
#include "moonsite/openspace/standin/standin.h"
#include "moonsite/verify/audit/scripts.h"
#include "support/stage.h"

namespace moonsite::testing {
namespace {

/// A small site installed in a user folder with an awkward name.
struct Installed {
    Scratch scratch;
    Site site{make_site(small_site({"rover.waypoints_m=[[50,0],[-50,0]]", "finest_texel_m=0.125",
                                    "preset=mare", "site={latitude_deg: -30, longitude_deg: 300}"}),
                        scratch / "site")};
    fs::path user = scratch / "my \"user\" ]] földer";
    BundleNames names{"demo"};
    std::vector<KeptEdit> kept = install(make_bundle(site, names, true), user);

    void edit(const std::string& file, const std::string& from, const std::string& to) const {
        const fs::path path = user / names.asset_folder() / file;
        write_file(path, {bytes_of(edited(read_text(path), from, to))});
    }
};

}  // namespace

TEST_CASE_METHOD(Installed, "A17, A18, C10: the scripts pass, and each fault in them is caught") {
    expect("pass", check_scripts(site, user, names));
    const std::vector<std::array<std::string, 4>> faults{
        {"A17", "nodes.asset", "FAR = 1e9", "FAR = 1"},
        {"A18", "site.asset", "  restore()", ""},
        {"A18", "self_test.asset", "openspace.takeScreenshot()", "openspace.takeScreenshots()"},
        {"C10", "rover.lua", "elapsed = now - departure", "elapsed = 1.001 * (now - departure)"},
    };
    for (const auto& [id, file, from, to] : faults) {
        const Scratch faulty;
        install(edited(make_bundle(site, names, true), file, from, to), faulty.path());
        for (const Check& check : check_scripts(site, faulty.path(), names))
            expect(check.id == id ? "fail" : "pass", {check});
    }
}

TEST_CASE_METHOD(Installed, "The show profile clears the screen and lights the sky, until it is unloaded") {
    StandIn openspace(user, "demo_show");
    const auto property = [&](const char* uri) { return openspace.inventory()["properties"][uri]; };
    CHECK(property("Dashboard.IsEnabled") == false);
    CHECK(property("Scene.Sun.Renderable.Enabled") == true);
    CHECK(property("Scene.Earth.Renderable.PerformShading") == true);
    openspace.press("S");
    CHECK(property("Scene.Stars.Renderable.Fade") == 0.35);
    CHECK(property("Scene.MilkyWay-ESO.Renderable.Fade") == 0.35);
    openspace.trigger("moonsite.demo.night");
    openspace.frame(60);
    CHECK(decode(openspace.state()).lamps.size() == 1);
    openspace.trigger("moonsite.demo.lamp");
    CHECK(decode(openspace.state()).lamps.empty());
    openspace.unload_assets();
    CHECK(property("Dashboard.IsEnabled") == true);
    CHECK(property("Scene.Sun.Renderable.Enabled") == false);
    CHECK(property("Scene.Stars.Renderable.Fade") == 1);
    CHECK(!mentions(openspace.inventory()["layers"].dump(), "Moonsite"));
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
    CHECK(mentions(StandIn(scratch / "elsewhere", "demo").state().models.at(0).geometry, "elsewhere"));
}

TEST_CASE_METHOD(Installed, "The stand-in refuses what OpenSpace would get wrong") {
    const auto [file, from, to, cause] = GENERATE(table<std::string, std::string, std::string, std::string>({
        {"nodes.asset", "AmbientIntensity", "AmbientIntensty", "AmbientIntensty is not a known key"},
        {"nodes.asset", "asset.resource(shader)", "shader", "full path"},
        {"nodes.asset", "RenderBinMode = \"Opaque\",", "", "lacks RenderBinMode"},
        {"site.asset", "Documentation = name,", "", "lacks Documentation"},
        {"handover.asset", "STOCK .. \"Fade\", value", "STOCK .. \"Fade\", 1", "stock Moon would be drawn"},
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
                       openspace.state();
                   }),
                   cause));
}

TEST_CASE_METHOD(Installed, "As in OpenSpace, pausing cancels a time that was set in the same frame") {
    StandIn openspace(user, "demo");
    const Instant before = openspace.state().time;
    openspace.run("openspace.time.setTime(0) openspace.time.setPause(true)");
    CHECK(openspace.state().time == before);
}

TEST_CASE_METHOD(Installed, "Reinstalling and removing touch only our unchanged files") {
    write_file(user / names.asset_folder() / "mine.asset", {bytes_of(std::string("mine"))});
    install(make_bundle(site, BundleNames("other"), false), user);
    const auto other = contents_of(user / "data/assets/moonsite/other");
    edit("lighting.glsl", "MODE_LAMBERT", "MY_EDIT");

    const Site second(make_site(small_site({"seed=2"}), scratch / "second"));
    CHECK(
        mentions(describe(install(make_bundle(second, names, false), user)), "You had edited lighting.glsl"));
    const auto is_model = [](const auto& entry) { return entry.first.ends_with(".glb"); };
    CHECK(std::ranges::count_if(contents_of(user / names.asset_folder()), is_model) == 2);
    CHECK(mentions(StandIn(user, "demo").state().models.at(0).geometry,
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
