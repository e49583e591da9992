#include "moonsite/export/mesh/mesh_files.h"

#include <deque>

#include "moonsite/export/mesh/assimp/writer.h"
#include "moonsite/io/gltf.h"
#include "moonsite/io/png.h"
#include "moonsite/io/program.h"

namespace moonsite {
namespace {

/// East, up and south, in the site's axes.
const dmat3 y_up_axes{{1, 0, 0}, {0, 0, 1}, {0, -1, 0}};

void turn_y_up(MeshModel& model) {
    const glm::mat3 axes = y_up_axes;
    for (MeshPart& part : model.parts) {
        for (glm::vec3& position : part.mesh.positions) position = position * axes;
        for (glm::vec3& normal : part.mesh.normals) normal = normal * axes;
        for (glm::vec4& tangent : part.tangents) tangent = {glm::vec3(tangent) * axes, tangent.w};
    }
}

/// Four rows of four, which multiply a column (x, y, z, 1).
Json matrix_of(const dmat3& axes, const dvec3& origin) {
    Json rows;
    for (int i = 0; i < 3; ++i) rows.push_back({axes[0][i], axes[1][i], axes[2][i], origin[i]});
    rows.push_back({0, 0, 0, 1});
    return rows;
}

void add_material(Gltf& gltf, const MeshMaterial& material, std::deque<Png>& pngs) {
    const OpaqueSurface& surface = material.surface;
    Json model{{"baseColorFactor", {surface.colour().r, surface.colour().g, surface.colour().b, 1}},
               {"metallicFactor", surface.metallic()},
               {"roughnessFactor", surface.roughness()}};
    const auto add_map = [&](Json& owner, const char* role, const MeshTexture& map) {
        if (map.image.width == 0) return;
        constexpr std::array gl_wraps{10497, 33071, 33648};  // in the order of Wrap
        const int wrap = gl_wraps.at(static_cast<std::size_t>(map.wrap));
        const std::size_t texture = gltf.add_texture(pngs.emplace_back(map.image).pieces());
        gltf.json["textures"][texture]["sampler"] =
            gltf.append("samplers", {{"wrapS", wrap}, {"wrapT", wrap}});
        owner[role]["index"] = texture;
    };
    add_map(model, "baseColorTexture", material.colour_map);
    add_map(model, "metallicRoughnessTexture", material.finish_map);
    Json whole{{"name", material.name},
               {"doubleSided", material.two_sided},
               {"pbrMetallicRoughness", model},
               {"extensions", {{"KHR_materials_ior", {{"ior", surface.ior()}}}}}};
    add_map(whole, "normalTexture", material.normal_map);
    gltf.append("materials", std::move(whole));
}

void write_through_assimp(MeshModel model, MeshFormat format, ExportOutput& output) {
    // Only the exports that use Assimp wait for it to load.
    const auto write =
        reinterpret_cast<decltype(&moonsite_write_mesh)>(plugin_entry("mesh_formats", "moonsite_write_mesh"));
    MeshTarget target{format, output.path(), {}, {}};
    if (format == MeshFormat::obj) {
        turn_y_up(model);
        target.mtl_file = output.companion(".mtl");
        target.texture = output.companion(".png");
        write_file(target.texture, Png(model.materials.at(0).colour_map.image).pieces());
    }
    write(model, target);
}

}  // namespace

void write_glb(MeshModel model, const fs::path& path) {
    turn_y_up(model);
    Gltf gltf;
    gltf.json["extensionsUsed"] = {"KHR_materials_ior"};
    std::deque<Png> pngs;
    for (const MeshMaterial& material : model.materials) add_material(gltf, material, pngs);
    Json nodes;
    for (const MeshPart& part : model.parts) {
        Json primitive = gltf.add_primitive(part.mesh, part.material);
        if (!part.tangents.empty())
            primitive["attributes"]["TANGENT"] = gltf.add_attribute(bytes_of(part.tangents), 4);
        if (!part.coordinates.empty())
            primitive["attributes"]["TEXCOORD_0"] = gltf.add_attribute(bytes_of(part.coordinates), 2);
        if (!part.colours.empty())
            primitive["attributes"]["COLOR_0"] = gltf.add_attribute(bytes_of(part.colours), 3);
        const std::size_t mesh =
            gltf.append("meshes", {{"name", part.name}, {"primitives", Json::array({primitive})}});
        nodes.push_back(gltf.append("nodes", {{"name", part.name}, {"mesh", mesh}}));
    }
    gltf.append("scenes", {{"nodes", nodes}});
    Bytes header;
    write_file(path, gltf.pieces(header));
}

Json placement_facts(const SiteFrame& frame, const dvec3& origin, bool y_up) {
    const dmat3 axes = y_up ? y_up_axes : dmat3(1);
    return {{"unit", "m"},
            {"axes", y_up ? "x east, y up, z south" : "x east, y north, z up"},
            {"to_site", matrix_of(axes, origin)},
            {"to_moon_fixed", matrix_of(frame.axes() * axes, frame.origin() + frame.axes() * origin)}};
}

void export_mesh(MeshModel model, MeshFormat format, const SiteFrame& frame, double max_error_m,
                 const ExportTarget& target) {
    const double triangle_bytes = format == MeshFormat::obj ? 120 : 50;
    ExportOutput output(target, triangle_bytes * static_cast<double>(model.triangles()));
    Json facts = placement_facts(frame, model.origin, format == MeshFormat::glb || format == MeshFormat::obj);
    facts.update({{"max_error_m", max_error_m}, {"triangles", model.triangles()}});
    if (format == MeshFormat::glb) {
        write_glb(std::move(model), output.path());
    } else {
        write_through_assimp(std::move(model), format, output);
    }
    output.commit_with_sidecar(facts);
}

}  // namespace moonsite
