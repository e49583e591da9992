#include "props/sheet.h"

#include "moonsite/io/png.h"

namespace moonsite::testing {

Json write_sheet(const Scratch& scratch, const std::string& material, const std::string& patch) {
    Image image(2, 2, 3);
    std::ranges::copy(sheet_pixels, image.bytes.data());
    write_file(scratch / "paint job.png", Png(image).pieces());
    const std::array<float, 30> data{0, 0, 0, 1, 0, 0, 1, 2, 0, 0, 0, 0, 1, 2, 0,
                                     0, 2, 0, 0, 1, 1, 1, 1, 0, 0, 1, 1, 0, 0, 0};
    write_file(scratch / "sheet.bin", {bytes_of(data)});
    Json document = Json::parse(R"({"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}],
        "extensionsUsed": ["KHR_materials_transmission", "KHR_materials_ior", "KHR_texture_transform"],
        "nodes": [{"mesh": 0, "translation": [5, 6, 7]}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "material": 0}]}],
        "buffers": [{"uri": "sheet.bin", "byteLength": 120}],
        "bufferViews": [{"buffer": 0, "byteLength": 72}, {"buffer": 0, "byteOffset": 72, "byteLength": 48}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 6, "type": "VEC3", "min": [0, 0, 0], "max": [1, 2, 0]},
                      {"bufferView": 1, "componentType": 5126, "count": 6, "type": "VEC2"}],
        "images": [{"uri": "paint%20job.png"}], "textures": [{"source": 0}], "materials": [{"name": "skin", )" +
                                material + "}]}");
    document.merge_patch(Json::parse(patch));
    scratch.write("sheet.gltf", document.dump());
    return document;
}

}  // namespace moonsite::testing
