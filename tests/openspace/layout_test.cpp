// Which levels a site gets, and where.
#include "moonsite/levels/layout.h"

#include "moonsite/gpu/dome.h"
#include "support/support.h"

namespace moonsite::testing {
namespace {

Layout layout_with(std::vector<std::string> settings, const std::vector<Viewpoint>& viewpoints = {}) {
    return plan_layout(load_config({.settings = std::move(settings)}), viewpoints);
}

double finest_texel_at(const Layout& layout, dvec2 position) {
    return std::ranges::find_if(layout.levels, [&](const Level& l) { return l.contains(position); })->texel_m;
}

}  // namespace

TEST_CASE("A higher quality never costs the finest level") {
    const Layout sharp = layout_with({"levels.quality=4"});
    CHECK(sharp.levels.front().texel_m == 1.0 / 64);
    CHECK(sharp.quality == 4);

    // These levels are too many for the atlas, so they narrow.
    const Layout longer = layout_with({"levels.quality=4", "rover.waypoints_m=[[0,0],[1500,0]]"});
    CHECK(longer.levels.front().texel_m == 1.0 / 64);
    CHECK(longer.quality == Approx(1.7).margin(0.3));
    CHECK(longer.atlas_size.x / tile_side * (longer.atlas_size.y / tile_side) <= max_atlas_slots);
}

TEST_CASE("A viewpoint gets the levels that its height can use") {
    const Layout layout = layout_with({}, {{{300, 200}, 0}, {{-400, 300}, 20}, {{9000, 0}, 3000}});
    CHECK(finest_texel_at(layout, {300, 200}) == 1.0 / 64);
    CHECK(finest_texel_at(layout, {-400, 300}) == 1.0 / 16);
    CHECK(finest_texel_at(layout, {9000, 0}) == 8);
    CHECK(layout.far_viewpoints == 0);
    CHECK(finest_texel_at(layout_with({}), {300, 200}) == 0.5);
}

TEST_CASE("A viewpoint beyond a level's index costs the path nothing") {
    const Layout layout = layout_with({}, {{{8000, 8000}, 0}, {{100, 100}, 0}});
    CHECK(layout.far_viewpoints == 1);
    CHECK(finest_texel_at(layout, {8000, 8000}) == 1.0 / 16);
    CHECK(finest_texel_at(layout, {100, 100}) == 1.0 / 64);
    CHECK(finest_texel_at(layout, {0, 0}) == 1.0 / 64);
}

TEST_CASE("Domes are advised a quality and told its memory") {
    CHECK(quality_for_dome(4096) == 2);
    CHECK(quality_for_dome(8192) == 4);
    const std::string advice = dome_advice(load_config({.settings = {"levels.quality=2"}}));
    CHECK(mentions(advice, "4K dome: this site has at least levels.quality=2, which takes 0.6 GB"));
    CHECK(mentions(advice, "8K dome: make the site with --set levels.quality=4, which takes 1.7 GB"));
    CHECK(mentions(dome_advice(load_config({.preset = "ct18b1"})), "no effect"));
}

}  // namespace moonsite::testing
