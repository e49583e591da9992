#include "moonsite/props/model.h"

#include <cstring>

#include "moonsite/core/error.h"
#include "moonsite/core/json.h"

namespace moonsite {
namespace {

Json encode(const TextureMap& map) {
    return {{"size", map.size}, {"rgb", Json::binary(map.rgb)}, {"wrap", map.wrap}};
}

TextureMap decode_map(const Json& json) {
    TextureMap map{json.at("size"), json.at("rgb").get_binary(), json.at("wrap")};
    if (map.size.x < 0 || map.size.y < 0 || std::max(map.size.x, map.size.y) > max_image_side ||
        std::ssize(map.rgb) != std::ptrdiff_t{3} * map.size.x * map.size.y)
        throw InputError("a texture is not of its stated size");
    return map;
}

}  // namespace

Box box_round(const PropModel& model) {
    Box box;
    for (const PropTriangle& triangle : model.triangles) {
        for (const PropCorner& corner : triangle.corners) box.add(corner.position);
    }
    return box;
}

Bytes encode_model(const PropModel& model) {
    const ByteView triangles = bytes_of(model.triangles);
    Json json{{"triangles", Json::binary({triangles.begin(), triangles.end()})}};
    for (const auto& [surface, colour_map, finish_map] : model.materials) {
        json["materials"].push_back({{"colour", surface.colour()},
                                     {"metallic", surface.metallic()},
                                     {"roughness", surface.roughness()},
                                     {"ior", surface.ior()},
                                     {"colour_map", encode(colour_map)},
                                     {"finish_map", encode(finish_map)}});
    }
    return Json::to_cbor(json);
}

PropModel read_stored_model(const fs::path& file) {
    const MappedFile contents(file);
    try {
        const Json json = Json::from_cbor(contents.bytes().begin(), contents.bytes().end());
        PropModel model;
        for (const Json& m : json.at("materials")) {
            model.materials.push_back(
                {OpaqueSurface(m.at("colour"), m.at("metallic"), m.at("roughness"), m.at("ior")),
                 decode_map(m.at("colour_map")), decode_map(m.at("finish_map"))});
        }
        const Bytes& triangles = json.at("triangles").get_binary();
        if (triangles.empty() || triangles.size() % sizeof(PropTriangle) != 0)
            throw InputError("its triangles are cut short");
        model.triangles.resize(triangles.size() / sizeof(PropTriangle));
        std::memcpy(model.triangles.data(), triangles.data(), triangles.size());
        if (std::ranges::max(model.triangles, {}, &PropTriangle::material).material >= model.materials.size())
            throw InputError("a triangle has no material");
        return model;
    } catch (const std::exception& error) {
        throw InputError("{} is damaged: {}", file.string(), error.what());
    }
}

}  // namespace moonsite
