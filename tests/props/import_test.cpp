// Model files as they are published.
#include "moonsite/props/import.h"

#include <webp/encode.h>

#include "moonsite/io/gltf.h"
#include "props/sheet.h"

namespace moonsite::testing {
namespace {

using namespace std::string_literals;

struct Loaded {
    PropModel model;
    std::string notices;

    const PropMaterial& material() const { return model.materials.at(0); }
};

Loaded load(const PropConfig& prop) {
    Notices notices;
    Loaded loaded{load_model(prop, notices), ""};
    for (const std::string& notice : notices) loaded.notices += notice + "\n";
    return loaded;
}

Bytes sheet_webp() {
    std::uint8_t* encoded = nullptr;
    const std::size_t size = WebPEncodeLosslessRGB(sheet_pixels.data(), 2, 2, 6, &encoded);
    const Bytes bytes(encoded, encoded + size);
    WebPFree(encoded);
    return bytes;
}

/// An FBX file of one triangle. The axes are 0 to 2 for x to z.
struct Fbx {
    int up_axis;
    int front_axis;
    int front_sign;
    double centimetres_per_unit;

    /// Its corners are the origin, 1 m along x, and 2 m to the front and 3 m up.
    std::string text() const {
        dvec3 apex(0);
        apex[up_axis] = 300 / centimetres_per_unit;
        apex[front_axis] = front_sign * 200 / centimetres_per_unit;
        return fmt::format(R"(; FBX 7.4.0 project file
FBXHeaderExtension: {{
    FBXHeaderVersion: 1003
    FBXVersion: 7400
}}
GlobalSettings: {{
    Properties70: {{
        P: "UpAxis", "int", "Integer", "",{}
        P: "FrontAxis", "int", "Integer", "",{}
        P: "FrontAxisSign", "int", "Integer", "",{}
        P: "UnitScaleFactor", "double", "Number", "",{}
    }}
}}
Objects: {{
    Geometry: 1, "Geometry::a", "Mesh" {{
        Vertices: *9 {{
            a: 0,0,0,{},0,0,{},{},{}
        }}
        PolygonVertexIndex: *3 {{
            a: 0,1,-3
        }}
    }}
    Model: 2, "Model::a", "Mesh" {{
        Version: 232
    }}
}}
Connections: {{
    C: "OO",2,0
    C: "OO",1,2
}}
)",
                           up_axis, front_axis, front_sign, centimetres_per_unit, 100 / centimetres_per_unit,
                           apex.x, apex.y, apex.z);
    }
};

}  // namespace

TEST_CASE("Each format's up axis comes out up, and its materials as it states them") {
    const Scratch scratch;
    scratch.write("a.obj", "v 0 0 0\nv 1 0 0\nv 0 3 0\nf 1 2 3\n");
    scratch.write("a.STL",
                  "solid a\nfacet normal 0 -1 0\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 0 "
                  "3\nendloop\nendfacet\nendsolid a\n");
    std::vector<std::string> notices;
    for (const char* file : {"a.obj", "a.STL"})
        CHECK(box_round(load_model({.model = scratch / file, .up = UpAxis::by_format}, notices)).size() ==
              dvec3(1, 0, 3));
    CHECK(box_round(load_model({.model = scratch / "a.obj", .up = UpAxis::z}, notices)).size() ==
          dvec3(1, 3, 0));
    CHECK(notices.empty());
    write_sheet(scratch, R"("pbrMetallicRoughness": {"roughnessFactor": 0})");
    CHECK(load_model({.model = scratch / "sheet.gltf", .up = UpAxis::by_format}, notices)
              .materials.at(0)
              .surface.roughness() == 0.045);
    CHECK(notices.size() == 1);

    // KHR_texture_transform scales, turns anticlockwise in the image, and then offsets.
    write_sheet(scratch, R"("pbrMetallicRoughness": {"baseColorTexture": {"index": 0, "extensions":
        {"KHR_texture_transform": {"offset": [0.1, 0.2], "rotation": 1.5707963, "scale": [2, 3]}}}})");
    const glm::vec2 uv = load_model({.model = scratch / "sheet.gltf", .up = UpAxis::by_format}, notices)
                             .triangles.at(0)
                             .corners[1]
                             .uv;
    CHECK(glm::distance(uv, {3.1, -1.8}) < 1e-5);
}

TEST_CASE("An FBX file comes out in metres, upright and facing forward, whatever its unit and axes") {
    const Scratch scratch;
    const double centimetres = GENERATE(1.0, 2.54, 100.0);
    for (const Fbx& fbx : {Fbx{1, 2, 1, centimetres}, Fbx{2, 1, -1, centimetres}}) {
        CAPTURE(fbx.up_axis, centimetres);
        const fs::path file = scratch.write("a.fbx", fbx.text());
        const auto corners = load({.model = file}).model.triangles.at(0).corners;
        CHECK(glm::distance(corners[1].position, {-1, 0, 0}) < 1e-5);
        CHECK(glm::distance(corners[2].position, {0, 2, 3}) < 1e-5);
        const UpAxis other = fbx.up_axis == 1 ? UpAxis::z : UpAxis::y;
        CHECK(glm::distance(box_round(load({.model = file, .up = other}).model).size(), {1, 3, 2}) < 1e-5);
    }
}

TEST_CASE("A texture that is only in WebP is drawn, from a .gltf and from a .glb") {
    const Scratch scratch;
    const Bytes webp = sheet_webp();
    write_file(scratch / "paint.webp", {webp});
    const Json document = write_sheet(scratch, painted, R"({"images": [{"uri": "paint.webp"}],
        "textures": [{"extensions": {"EXT_texture_webp": {"source": 0}}}],
        "extensionsUsed": ["EXT_texture_webp"], "extensionsRequired": ["EXT_texture_webp"]})");
    CHECK(load({.model = scratch / "sheet.gltf"}).material().colour_map.rgb == sheet_pixels);

    Gltf glb;
    const MappedFile vertices(scratch / "sheet.bin");
    glb.add_attribute(vertices.bytes().first(72), 3);
    glb.add_attribute(vertices.bytes().subspan(72), 2);
    glb.add_texture({webp});
    glb.json["images"][0]["mimeType"] = "image/webp";
    for (const char* list : {"scenes", "nodes", "meshes", "materials", "textures", "extensionsUsed"})
        glb.json[list] = document[list];
    Bytes header;
    write_file(scratch / "sheet.glb", glb.pieces(header));
    CHECK(load({.model = scratch / "sheet.glb"}).material().colour_map.rgb == sheet_pixels);
}

TEST_CASE("A texture that cannot be read is never silently white, and the advice works") {
    const Scratch scratch;
    const fs::path sheet = scratch / "sheet.gltf";
    scratch.write("paint.ktx2", "\xabKTX 20\xbb");
    const std::string images =
        R"({"extensionsUsed": ["KHR_texture_basisu"], "images": [{"uri": "paint.ktx2"}, {"uri": "paint job.png"}], )";
    const std::string only_ktx =
        images + R"("textures": [{"extensions": {"KHR_texture_basisu": {"source": 0}}}]})";
    for (const std::string& material :
         {painted, R"("pbrMetallicRoughness": {"metallicRoughnessTexture": {"index": 0}})"s}) {
        write_sheet(scratch, material, only_ktx);
        CHECK(mentions(refusal([&] { load({.model = sheet}); }),
                       "save it as PNG, JPEG or WebP, or give the prop a colour"));
        CHECK(load({.model = sheet, .colour = {0.5}}).model.triangles.size() == 2);
    }
    write_sheet(
        scratch, painted,
        images + R"("textures": [{"source": 1, "extensions": {"KHR_texture_basisu": {"source": 0}}}]})");
    CHECK(load({.model = sheet}).material().colour_map.rgb == sheet_pixels);
    write_sheet(scratch, painted, R"({"textures": [{}]})");
    CHECK(mentions(load({.model = sheet}).notices, "names no image"));
    write_sheet(scratch, painted,
                R"({"meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}]})");
    CHECK(mentions(load({.model = sheet}).notices, "no texture coordinates"));
}

TEST_CASE("A texture is found where published models keep theirs") {
    const Scratch scratch;
    const std::string place =
        GENERATE("meshes/Paint Job.PNG", "meshes/textures/paint job.png", "materials/textures/paint job.png");
    write_sheet(scratch, painted);
    write_file(scratch / place, {MappedFile(scratch / "paint job.png").bytes()});
    write_file(scratch / "meshes/a.mtl", {bytes_of("newmtl skin\nmap_Kd C:\\Users\\me\\paint%20job.png\n"s)});
    const fs::path obj = scratch.write(
        "meshes/a.obj", "mtllib a.mtl\nusemtl skin\nv 0 0 0\nv 1 0 0\nv 0 3 0\nvt 0 0\nf 1/1 2/1 3/1\n");
    CHECK(load({.model = obj}).material().colour_map.rgb == sheet_pixels);
}

TEST_CASE("Glass is drawn opaque, with its texture and a notice") {
    const Scratch scratch;
    const std::string glass = GENERATE(
        painted +
            R"(, "extensions": {"KHR_materials_transmission": {"transmissionFactor": 1}, "KHR_materials_ior": {"ior": 1}})",
        painted +
            R"(, "extensions": {"KHR_materials_transmission": {"transmissionFactor": 1}, "KHR_materials_ior": {"ior": 1000}})",
        R"("alphaMode": "BLEND", "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}, "baseColorFactor": [1, 1, 1, 0.3]})"s);
    write_sheet(scratch, glass);
    const Loaded loaded = load({.model = scratch / "sheet.gltf"});
    CHECK(loaded.model.triangles.size() == 2);
    CHECK(loaded.material().colour_map.rgb == sheet_pixels);
    CHECK(mentions(loaded.notices, "'skin' is drawn opaque"));
}

TEST_CASE("What a glTF file hides altogether is left out") {
    const Scratch scratch;
    write_sheet(
        scratch, painted,
        R"({"materials": [{}, {"alphaMode": "BLEND", "pbrMetallicRoughness": {"baseColorFactor": [1, 1, 1, 0]}}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}, {"attributes": {"POSITION": 0}, "material": 1}]}]})");
    const Loaded loaded = load({.model = scratch / "sheet.gltf"});
    CHECK(loaded.model.triangles.size() == 2);
    CHECK(mentions(loaded.notices, "invisible"));
}

TEST_CASE("A metallic and roughness texture is kept, or averaged if it has coordinates of its own") {
    const Scratch scratch;
    const auto finish = [&](int set) {
        write_sheet(scratch, fmt::format(R"("pbrMetallicRoughness": {{"baseColorTexture": {{"index": 0}},
            "metallicRoughnessTexture": {{"index": 0, "texCoord": {}}}}})",
                                         set));
        return load({.model = scratch / "sheet.gltf"}).material().finish_map.rgb;
    };
    CHECK(finish(0) == sheet_pixels);
    CHECK(finish(1) == Bytes{64, 0, 141});
}

TEST_CASE("Meshes that Assimp would misread are refused") {
    const Scratch scratch;
    const std::string extension =
        GENERATE("EXT_meshopt_compression", "KHR_mesh_quantization", "EXT_mesh_gpu_instancing");
    write_sheet(scratch, painted,
                Json{{"extensionsUsed", {extension}}, {"extensionsRequired", {extension}}}.dump());
    CHECK(mentions(refusal([&] { load({.model = scratch / "sheet.gltf"}); }), extension));
}

}  // namespace moonsite::testing
