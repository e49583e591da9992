#include "moonsite/export/world/world.h"

#include "moonsite/core/error.h"
#include "moonsite/core/json.h"
#include "moonsite/export/mesh/mesh_files.h"
#include "moonsite/export/raster/illumination.h"

namespace moonsite {
namespace {

constexpr double moon_gm = 4.9028e12;  // m^3/s^2
constexpr int max_side = 8193;

/// The z of the ground under each node of a block. A node's map position depends a little on the height
/// there, so the two are found together.
Raster<double> ground_under(const SiteFrame& frame, const RasterLayer& height, const Grid& grid,
                            const Grid& nodes, const Window& block, double guess_m) {
    constexpr int most_rounds = 8;
    const auto map_of = [&](dvec2 node, double h) { return node * (moon_radius_m / (moon_radius_m + h)); };
    const Bounds area = nodes.bounds(block);
    for (int round = 0; round < most_rounds / 2; ++round) {
        const dvec2 middle = map_of(area.centre(), guess_m);
        guess_m = Patch(height, grid, Bounds::around(middle, 0)).at(middle);
    }
    const double relief_m = glm::length(area.size());
    const double slack_m = relief_m * (glm::length(area.centre()) + relief_m) / moon_radius_m;
    const Bounds reach = Bounds{map_of(area.min, guess_m), map_of(area.max, guess_m)}.grown(slack_m);
    const Patch patch(height, grid, reach);

    Raster<double> z(block);
    for_each_texel(block, [&](int x, int y) {
        dvec2 map = map_of(nodes.centre(x, y), guess_m);
        double h = patch.at(map);
        for (int round = 0; round < most_rounds; ++round) {
            const dvec2 better = glm::clamp(map_of(nodes.centre(x, y), h), reach.min, reach.max);
            if (glm::distance(better, map) < 1e-4 * grid.texel_m) break;
            map = better;
            h = patch.at(map);
        }
        z.at(x, y) = frame.cartesian(map, h - frame.origin_height_m()).z;
    });
    return z;
}

RasterLayer world_heights(const Terrain& terrain, const RockSplit& rocks) {
    if (rocks.style() != RockStyle::separate)
        return height_layer(terrain, rocks.style() == RockStyle::surface);
    RasterLayer layer = height_layer(terrain, false);
    const auto left_in = [&](const Grid& grid, const Window& window) {
        const Sample sample = rocks.sample(terrain, grid, window, {});
        Raster<double> heights(window);
        for_each_texel(window, [&](int x, int y) { heights.at(x, y) = sample.rock_height.at(x, y); });
        return heights;
    };
    layer.fields.push_back({Filter::bilinear, left_in});
    return layer;
}

/// The simulator casts the window's own shadows, but has no distant hills or Earth to hide the Sun behind.
WorldSun sun_over(const Terrain& terrain, dvec2 middle, double window_m, Instant time) {
    const Sky sky = sky_from_site(terrain.frame(), time);
    const Grid whole{std::min(window_m, 32768.0)};
    const double lit =
        Patch(illumination_layer(terrain, false, std::array{time}), whole, Bounds::around(middle, 0))
            .at(middle);
    return {time, glm::normalize(sky.sun), lit > 0, sun_strength(terrain, sky)};
}

}  // namespace

World make_world(const Terrain& terrain, const WorldOptions& options) {
    const SiteFrame& frame = terrain.frame();
    World world{options.ground.region};
    const Grid grid = world.region.grid;
    const Window texels = world.region.window;
    if (std::min(texels.width, texels.height) < 2 || std::max(texels.width, texels.height) > max_side) {
        throw InputError(
            "a world is made from 2 to {} texels a side, and that is {} x {}; change --resolution or "
            "--window",
            max_side, texels.width, texels.height);
    }
    constexpr double tolerance_m = 1e-4;
    world.origin = mesh_origin(terrain, world.region, tolerance_m);
    const RasterLayer height = world_heights(terrain, options.ground.rocks);
    const dvec2 middle = grid.bounds(texels).centre();
    const double middle_m = Patch(height, grid, Bounds::around(middle, 0)).at(middle);
    const Grid nodes{grid.texel_m * (1 + middle_m / moon_radius_m), grid.phase};
    world.centre = nodes.bounds(texels).centre() - dvec2(world.origin);
    world.span = nodes.bounds(texels).size() - nodes.texel_m;
    world.z = plan_raster(frame, height, world.region);
    world.z.sample = [frame, height, grid, nodes, middle_m](const Window& block) {
        return ground_under(frame, height, grid, nodes, block, middle_m);
    };
    world.z = world.z.rescaled(GDT_Float32, world.origin.z, 1);
    world.z_range = world.z.range();
    world.z_range.y = std::max(world.z_range.y, world.z_range.x + 1e-3);

    const dvec3 up = glm::transpose(frame.axes()) * frame.direction(middle);
    world.gravity = -up * (moon_gm / square(moon_radius_m + middle_m));
    world.gravity = glm::round(world.gravity * 1e9) / 1e9;
    world.sun = sun_over(terrain, middle, glm::length(grid.bounds(texels).size()), options.time);
    return world;
}

WorldResult commit_world(ExportOutput& output, const std::string& xml, const SiteFrame& frame,
                         const World& world, std::size_t rocks) {
    write_file(output.path(), {bytes_of(xml)});
    Json facts = placement_facts(frame, world.origin, false);
    facts.update({{"utc", format_utc(world.sun.time)},
                  {"toward_sun", world.sun.direction},
                  {"sunlight", world.sun.strength()},
                  {"gravity_m_per_s2", world.gravity}});
    output.commit_with_sidecar(facts);
    return {{world.region.window.width, world.region.window.height}, rocks, world.origin, world.sun};
}

std::string xyz(const dvec3& v) {
    return fmt::format("{:.10g} {:.10g} {:.10g}", v.x + 0.0, v.y + 0.0, v.z + 0.0);
}

}  // namespace moonsite
