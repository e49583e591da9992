#include "moonsite/export/world/worlds.h"

#include "moonsite/core/error.h"
#include "moonsite/core/json.h"
#include "moonsite/core/text.h"
#include "moonsite/export/mesh/mesh_files.h"
#include "moonsite/export/raster/arrays.h"
#include "moonsite/export/raster/blocks.h"
#include "moonsite/export/raster/illumination.h"
#include "moonsite/geo/sky.h"
#include "moonsite/io/png.h"

namespace moonsite {
namespace {

constexpr double moon_gm = 4.9028e12;  // m^3/s^2
constexpr int max_side = 8193;

std::string xyz(const dvec3& v) {
    return fmt::format("{:.10g} {:.10g} {:.10g}", v.x + 0.0, v.y + 0.0, v.z + 0.0);
}

/// What both simulators are told. The ground is z over a level lattice whose nodes lie as near the texels'
/// centres as the curvature allows.
struct World {
    Region region;
    dvec3 origin{};  ///< In the site's frame. All else is relative to it.
    dvec2 centre{};
    dvec2 span{};  ///< From the first node to the last.
    RasterPlan z{};
    dvec2 z_range{};
    dvec3 gravity{};
    dvec3 sun{};
    double sunlight = 0;
};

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

World make_world(const Terrain& terrain, const WorldOptions& options, const Bounds& window) {
    const SiteFrame& frame = terrain.frame();
    World world{region_of(window, options.resolution_m)};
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
    const RasterLayer height = height_layer(terrain, options.rocks);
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
    world.sun = glm::normalize(sky_from_site(frame, options.time).sun);
    // The simulator casts the window's own shadows, but has no distant hills to set the Sun behind.
    const Grid whole{std::min(glm::length(window.size()), 32768.0)};
    const Bounds here = Bounds::around(middle, 0);
    world.sunlight =
        Patch(illumination_layer(terrain, false, std::array{options.time}), whole, here).at(middle) > 0 ? 1
                                                                                                        : 0;
    return world;
}

std::string deliver(ExportOutput& output, const std::string& xml, const SiteFrame& frame, const World& world,
                    Instant time) {
    write_file(output.path(), {bytes_of(xml)});
    Json facts = placement_facts(frame, world.origin, false);
    facts.update({{"utc", format_utc(time)}, {"toward_sun", world.sun}, {"gravity_m_per_s2", world.gravity}});
    output.commit(facts);
    return fmt::format("{} x {} heights; at {} the Sun is at azimuth {:.1f}, elevation {:.1f}{}{}",
                       world.region.window.width, world.region.window.height, format_utc(time),
                       azimuth_deg(world.sun), elevation_deg(world.sun),
                       world.sunlight > 0 ? "" : ", below the skyline, so it gives no light",
                       origin_note(world.origin));
}

std::string name_in_xml(const fs::path& path) {
    return escape_html(path.filename().string());
}

double bytes_for(const World& world) {
    return 8 * world.z.bytes();
}

/// Gazebo draws metal and roughness, and their images, but nothing else of a material.
MeshModel props_for_gazebo(const std::vector<Prop>& props, const dvec3& origin) {
    MeshModel model{origin, {}, {}};
    for (const Prop& prop : props) add_prop(model, prop);
    for (const MeshPart& part : model.parts) {
        const MeshMaterial& material = model.materials[part.material];
        const auto repeats = [](const MeshTexture& map) {
            return map.image.width == 0 || map.wrap == Wrap::repeat;
        };
        const char* lost = material.surface.ior() != 1.5 ? "index of refraction"
                           : !part.colours.empty()       ? "vertex colours"
                           : !repeats(material.colour_map) || !repeats(material.finish_map) ? "image wrapping"
                                                                                            : nullptr;
        if (lost != nullptr)
            throw InputError(
                "Gazebo cannot carry the {} of the prop '{}'; give --props none to leave props out", lost,
                part.name);
    }
    return model;
}

constexpr const char* sdf = R"(<?xml version="1.0"?>
<sdf version="1.8">
  <world name="moon">
    <gravity>{gravity}</gravity>
    <magnetic_field>0 0 0</magnetic_field>
    <physics name="moon" type="dart">
      <!-- With the default detector, ODE, a ball can sink several centimetres into a heightmap. -->
      <dart><collision_detector>bullet</collision_detector></dart>
    </physics>
    <model>
      <ambient>0.05 0.05 0.05 1</ambient>
      <background>0 0 0 1</background>
      <grid>false</grid>
    </model>
    <light name="sun" type="directional">
      <direction>{sunward}</direction>
      <diffuse>1 1 1 1</diffuse>
      <specular>1 1 1 1</specular>
      <intensity>{intensity}</intensity>
      <cast_shadows>true</cast_shadows>
    </light>
    <model name="ground">
      <static>true</static>
      <link name="solid">
        <pose>{base} 0 0 0</pose>
        <collision name="heights">
          <geometry>
            <heightmap>
              <uri>{heights}</uri>
              <size>{size}</size>
              <sampling>1</sampling>
            </heightmap>
          </geometry>
        </collision>
      </link>
      <link name="seen">
        <visual name="mesh">
          <pose>{offset} 1.5707963267948966 0 0</pose>
          <geometry><mesh><uri>{mesh}</uri></mesh></geometry>
        </visual>
      </link>{props}
    </model>
  </world>
</sdf>
)";

constexpr const char* sdf_props = R"(
      <link name="props">
        <pose>0 0 0 1.5707963267948966 0 0</pose>
        <visual name="mesh"><geometry><mesh><uri>{0}</uri></mesh></geometry></visual>
        <collision name="mesh"><geometry><mesh><uri>{0}</uri></mesh></geometry></collision>
      </link>)";

constexpr const char* mjcf = R"(<mujoco model="moon">
  <option gravity="{gravity}" magnetic="0 0 0"/>
  <statistic center="{middle}" extent="{extent:.6g}"/>
  <visual>
    <headlight ambient="0.15 0.15 0.15" diffuse="0 0 0" specular="0 0 0"/>
    <map znear="0.0005"/>
  </visual>
  <asset>
    <hfield name="ground" file="{heights}" size="{size} 1"/>
    <texture name="regolith" type="2d" file="{albedo}"/>
    <material name="regolith" texture="regolith" rgba="{colour} 1" specular="0" shininess="0"/>
  </asset>
  <worldbody>
    <light name="sun" directional="true" pos="{lamp}" dir="{sunward}" diffuse="{light}" specular="0 0 0" castshadow="true"/>
    <geom name="ground" type="hfield" hfield="ground" pos="{base}" material="regolith"/>
  </worldbody>
</mujoco>
)";

}  // namespace

std::string export_gazebo(const Terrain& terrain, const WorldOptions& options, const fs::path& path) {
    const World world = make_world(terrain, options, squared(options.window));
    MeshModel props = props_for_gazebo(options.props, world.origin);
    ExportOutput output(path, bytes_for(world));
    const fs::path heights = output.companion(".png");
    const fs::path mesh = output.companion(".glb");
    write_coded_png(world.z, Coding::spanning(world.z_range), output.scratch(".codes"), heights);
    MeshModel model = make_mesh_model(
        terrain, {world.region, options.max_error_m, options.rocks ? RockStyle::surface : RockStyle::none});
    const dvec3 offset = model.origin - world.origin;
    write_glb(std::move(model), mesh);
    std::string props_link;
    if (!props.parts.empty()) {
        const fs::path models = output.companion(".props.glb");
        write_glb(std::move(props), models);
        props_link = fmt::format(fmt::runtime(sdf_props), name_in_xml(models));
    }

    // Gazebo's physics spaces n heights by a size over n, not n - 1, and ignores a heightmap's own position.
    const double n = world.region.window.width;
    const dvec3 size(world.span * n / (n - 1), world.z_range.y - world.z_range.x);
    using namespace fmt::literals;
    const std::string xml =
        fmt::format(fmt::runtime(sdf), "gravity"_a = xyz(world.gravity), "sunward"_a = xyz(-world.sun),
                    "intensity"_a = 5 * world.sunlight, "base"_a = xyz({world.centre, world.z_range.x}),
                    "heights"_a = name_in_xml(heights), "size"_a = xyz(size), "offset"_a = xyz(offset),
                    "mesh"_a = name_in_xml(mesh), "props"_a = props_link);
    return deliver(output, xml, terrain.frame(), world, options.time);
}

std::string export_mujoco(const Terrain& terrain, const WorldOptions& options, const fs::path& path) {
    const World world = make_world(terrain, options, options.window);
    ExportOutput output(path, bytes_for(world));
    // MuJoCo reads a 16-bit PNG as 8 bits. Its own format is two counts and floats, which it scales to the
    // size given.
    const fs::path heights = output.companion(".bin");
    const fs::path albedo = output.companion(".png");
    const std::array<std::int32_t, 2> counts{world.region.window.height, world.region.window.width};
    fill_rows(world.z, heights, bytes_of(counts), FirstRow::south);
    // MuJoCo has no exposure, and clips light before it applies a texture, so true soil would be nearly
    // black.
    constexpr double exposure = 6;
    const double light = world.sunlight / (0.35 + std::abs(world.sun.z));
    const MeshMaterial soil = soil_material(terrain, world.region, options.rocks, exposure);
    write_file(albedo, Png(soil.colour_map.image).pieces());

    const dvec3 middle(world.centre, (world.z_range.x + world.z_range.y) / 2);
    const double extent = glm::length(world.span) / 2;
    using namespace fmt::literals;
    const std::string xml =
        fmt::format(fmt::runtime(mjcf), "gravity"_a = xyz(world.gravity), "middle"_a = xyz(middle),
                    "extent"_a = extent, "heights"_a = name_in_xml(heights),
                    "size"_a = xyz({world.span / 2.0, world.z_range.y - world.z_range.x}),
                    "albedo"_a = name_in_xml(albedo), "colour"_a = xyz(soil.surface.colour()),
                    "lamp"_a = xyz(middle + world.sun * extent), "sunward"_a = xyz(-world.sun),
                    "light"_a = xyz(dvec3(light)), "base"_a = xyz({world.centre, world.z_range.x}));
    return deliver(output, xml, terrain.frame(), world, options.time);
}

}  // namespace moonsite
