#include "moonsite/core/text.h"
#include "moonsite/export/raster/blocks.h"
#include "moonsite/export/world/world.h"
#include "moonsite/io/png.h"

namespace moonsite {
namespace {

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
    <material name="regolith" texture="regolith" rgba="{colour} 1" specular="0" shininess="0"/>{rock_assets}
  </asset>
  <worldbody>
    <light name="sun" directional="true" pos="{lamp}" dir="{sunward}" diffuse="{light}" specular="0 0 0" castshadow="true"/>
    <geom name="ground" type="hfield" hfield="ground" pos="{base}" material="regolith"/>{rock_geoms}
  </worldbody>
</mujoco>
)";

struct RockElements {
    std::string assets;
    std::string geoms;
};

/// The meshes are in the text, since MuJoCo would otherwise want a file for each.
RockElements rock_elements(const MeshModel& rocks) {
    RockElements xml;
    const auto assets = std::back_inserter(xml.assets);
    for (const MeshMaterial& material : rocks.materials) {
        fmt::format_to(assets, "\n    <material name=\"{}\" rgba=\"{} 1\" specular=\"0\" shininess=\"0\"/>",
                       material.name, xyz(material.surface.colour()));
    }
    for (const MeshPart& rock : rocks.parts) {
        // Vertices count from one of them, which keeps their numbers short.
        const dvec3 anchor = rock.mesh.positions.front();
        fmt::format_to(assets, "\n    <mesh name=\"{}\" vertex=\"", rock.name);
        for (const glm::vec3& position : rock.mesh.positions) {
            const dvec3 offset = dvec3(position) - anchor;
            fmt::format_to(assets, "{:.5g} {:.5g} {:.5g} ", offset.x, offset.y, offset.z);
        }
        xml.assets += "\" face=\"";
        for (const glm::uvec3& face : rock.mesh.triangles)
            fmt::format_to(assets, "{} {} {} ", face.x, face.y, face.z);
        xml.assets += "\"/>";
        xml.geoms +=
            fmt::format("\n    <geom name=\"{0}\" type=\"mesh\" mesh=\"{0}\" pos=\"{1}\" material=\"{2}\"/>",
                        rock.name, xyz(anchor), rocks.materials[rock.material].name);
    }
    return xml;
}

}  // namespace

WorldResult export_mujoco(const Terrain& terrain, const WorldOptions& options, const ExportTarget& target) {
    // MuJoCo looks up a relative path under the `meshdir` or `texturedir` of whichever model includes this
    // one.
    const fs::path home = options.relative_paths ? fs::path() : resolved(target.path).parent_path();
    require_plain_name(home);
    const auto asset = [&](const fs::path& file) { return escape_html((home / file.filename()).string()); };

    const World world = make_world(terrain, options);
    ExportOutput output(target, world.bytes());
    // MuJoCo reads a 16-bit PNG as 8 bits. Its own format is two counts and floats, which it scales to the
    // size given.
    const fs::path heights = output.companion(".bin");
    const fs::path albedo = output.companion(".png");
    const std::array<std::int32_t, 2> counts{world.region.window.height, world.region.window.width};
    fill_rows(world.z, heights, bytes_of(counts), FirstRow::south);
    // MuJoCo has no exposure, and clips light before it applies a texture, so true soil would be nearly
    // black.
    constexpr double exposure = 6;
    const double light = world.sun.strength() / (0.35 + std::abs(world.sun.direction.z));
    const MeshMaterial soil = soil_material(terrain, world.region, options.ground.rocks, exposure);
    write_file(albedo, Png(soil.colour_map.image).pieces());

    MeshModel rocks{world.origin, {}, {}};
    add_separate_rocks(rocks, terrain, options.ground, exposure);
    const RockElements elements = rock_elements(rocks);

    const dvec3 middle(world.centre, (world.z_range.x + world.z_range.y) / 2);
    const double extent = glm::length(world.span) / 2;
    using namespace fmt::literals;
    const std::string xml = fmt::format(
        fmt::runtime(mjcf), "gravity"_a = xyz(world.gravity), "middle"_a = xyz(middle), "extent"_a = extent,
        "heights"_a = asset(heights), "size"_a = xyz({world.span / 2.0, world.z_range.y - world.z_range.x}),
        "albedo"_a = asset(albedo), "colour"_a = xyz(soil.surface.colour()),
        "lamp"_a = xyz(middle + world.sun.direction * extent), "sunward"_a = xyz(-world.sun.direction),
        "light"_a = xyz(dvec3(light)), "base"_a = xyz({world.centre, world.z_range.x}),
        "rock_assets"_a = elements.assets, "rock_geoms"_a = elements.geoms);
    return commit_world(output, xml, terrain.frame(), world, rocks.parts.size());
}

}  // namespace moonsite
