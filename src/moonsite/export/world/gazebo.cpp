#include "moonsite/core/error.h"
#include "moonsite/core/text.h"
#include "moonsite/export/mesh/mesh_files.h"
#include "moonsite/export/raster/arrays.h"
#include "moonsite/export/world/world.h"

namespace moonsite {
namespace {

constexpr const char* props_suffix = ".props.glb";
constexpr const char* rocks_suffix = ".rocks.glb";

std::string name_in_xml(const fs::path& path) {
    return escape_html(path.filename().string());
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
    <scene>
      <ambient>0.05 0.05 0.05 1</ambient>
      <background>0 0 0 1</background>
      <grid>false</grid>
    </scene>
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
      </link>{bodies}
    </model>
  </world>
</sdf>
)";

/// Meshes that are both seen and solid.
constexpr const char* sdf_body = R"(
      <link name="{name}">
        <pose>0 0 0 1.5707963267948966 0 0</pose>
        <visual name="mesh"><geometry><mesh><uri>{file}</uri></mesh></geometry></visual>
        <collision name="mesh"><geometry><mesh><uri>{file}</uri></mesh></geometry></collision>
      </link>)";

}  // namespace

WorldResult export_gazebo(const Terrain& terrain, const WorldOptions& options, const ExportTarget& target) {
    if (!options.props.empty()) require_replaceable(target, std::array{std::string(props_suffix)});
    if (!options.ground.rocks.separate().empty())
        require_replaceable(target, std::array{std::string(rocks_suffix)});
    const World world = make_world(terrain, options);
    MeshModel props = props_for_gazebo(options.props, world.origin);
    ExportOutput output(target, world.bytes());
    const fs::path heights = output.companion(".png");
    const fs::path mesh = output.companion(".glb");
    write_coded_png(world.z, Coding::spanning(world.z_range), output.scratch(".codes"), heights);
    MeshModel ground = make_ground_model(terrain, options.ground);
    const dvec3 offset = ground.origin - world.origin;
    write_glb(std::move(ground), mesh);

    using namespace fmt::literals;
    std::string bodies;
    const auto add_body = [&](const char* name, const char* suffix, MeshModel model) {
        if (model.parts.empty()) return;
        const fs::path file = output.companion(suffix);
        write_glb(std::move(model), file);
        bodies += fmt::format(fmt::runtime(sdf_body), "name"_a = name, "file"_a = name_in_xml(file));
    };
    MeshModel rocks{world.origin, {}, {}};
    add_separate_rocks(rocks, terrain, options.ground);
    const std::size_t rock_count = rocks.parts.size();
    add_body("rocks", rocks_suffix, std::move(rocks));
    add_body("props", props_suffix, std::move(props));

    // Gazebo's physics spaces n heights by a size over n, not n - 1, and ignores a heightmap's own position.
    const double n = world.region.window.width;
    const dvec3 size(world.span * n / (n - 1), world.z_range.y - world.z_range.x);
    const std::string xml = fmt::format(
        fmt::runtime(sdf), "gravity"_a = xyz(world.gravity), "sunward"_a = xyz(-world.sun.direction),
        "intensity"_a = 5 * world.sun.strength(), "base"_a = xyz({world.centre, world.z_range.x}),
        "heights"_a = name_in_xml(heights), "size"_a = xyz(size), "offset"_a = xyz(offset),
        "mesh"_a = name_in_xml(mesh), "bodies"_a = bodies);
    return commit_world(output, xml, terrain.frame(), world, rock_count);
}

}  // namespace moonsite
