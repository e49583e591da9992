#include "moonsite/gpu/prop_tables.h"

#include <bit>

#include "moonsite/core/error.h"
#include "moonsite/core/raster.h"
#include "moonsite/geometry/bvh.h"
#include "moonsite/geometry/split_boxes.h"

namespace moonsite {
namespace {

constexpr std::size_t header_entries = 6;
constexpr std::size_t material_entries = 12;
constexpr std::size_t node_entries = 4;
constexpr std::size_t triangle_entries = 18;
constexpr unsigned leaf_count_shift = 26;

/// A triangle has a record for each of its boxes, and a tree has fewer than two nodes for each box.
constexpr std::size_t entries_per_box = triangle_entries + 2 * node_entries;
constexpr double most_extra_boxes = 250e3;
constexpr double most_texture_entries = 32e6;

std::uint32_t word(double value) {
    return std::bit_cast<std::uint32_t>(static_cast<float>(value));
}
std::uint32_t pair(double high, double low) {
    return (static_cast<std::uint32_t>(round_int(high)) << 16U) + round_int(low);
}
std::uint32_t pixel(std::uint32_t r, std::uint32_t g, std::uint32_t b) {
    return (r << 24U) | (g << 16U) | (b << 8U);
}

/// The octahedron's lower half folds out over the square's corners.
std::uint32_t folded(const dvec3& normal) {
    dvec2 p = dvec2(normal) / (std::abs(normal.x) + std::abs(normal.y) + std::abs(normal.z));
    if (normal.z < 0) p = {std::copysign(1 - std::abs(p.y), p.x), std::copysign(1 - std::abs(p.x), p.y)};
    return pair(32767 * (p.x + 1), 32767 * (p.y + 1));
}

TextureMap halved(const TextureMap& map, bool is_srgb) {
    std::array<double, 256> linear{};
    for (std::size_t code = 0; code < linear.size(); ++code)
        linear.at(code) = is_srgb ? srgb_to_linear(code) : static_cast<double>(code);
    TextureMap half{(map.size + 1) / 2, {}, map.wrap};
    for_each_texel({0, 0, half.size.x, half.size.y}, [&](int i, int j) {
        for (std::size_t channel = 0; channel < 3; ++channel) {
            double mean = 0;
            for_each_texel({2 * i, 2 * j, 2, 2}, [&](int x, int y) {
                const std::size_t at = std::min(y, map.size.y - 1) * map.size.x + std::min(x, map.size.x - 1);
                mean += linear[map.rgb[3 * at + channel]] / 4;
            });
            half.rgb.push_back(is_srgb ? linear_to_srgb(mean) : round_int(mean));
        }
    });
    return half;
}

/// Turns the corners so that the first edge is the shortest, on which the shader builds its normals.
PropTriangle shortest_edge_first(PropTriangle triangle) {
    auto& corners = triangle.corners;
    std::array<float, 3> edges{};
    for (std::size_t i = 0; i < 3; ++i)
        edges.at(i) = glm::distance(corners.at(i).position, corners.at((i + 1) % 3).position);
    std::ranges::rotate(corners, corners.begin() + (std::ranges::min_element(edges) - edges.begin()));
    return triangle;
}

/// Widths of its image to a metre of its surface.
double images_per_metre(const PropTriangle& triangle) {
    const auto& [a, b, c] = triangle.corners;
    const double image_area = glm::length(glm::cross(dvec3(b.uv - a.uv, 0), dvec3(c.uv - a.uv, 0)));
    const double area_m2 =
        glm::length(glm::cross(dvec3(b.position - a.position), dvec3(c.position - a.position)));
    return std::sqrt(image_area / (area_m2 + 1e-30));
}

struct Writer {
    std::size_t first_entry;
    std::vector<std::uint32_t> entries{};

    std::uint32_t next() const { return first_entry + entries.size(); }
    void add(std::initializer_list<std::uint32_t> words) { entries.insert(entries.end(), words); }

    /// The image and each halving of it, described at `slot`.
    void add_map(std::size_t slot, TextureMap map, bool is_srgb, int longest_side) {
        if (map.rgb.empty()) return;
        while (std::max(map.size.x, map.size.y) > longest_side) map = halved(map, is_srgb);
        std::ranges::copy(
            std::array{next(), pair(map.size.x, map.size.y), static_cast<std::uint32_t>(map.wrap)},
            &entries[slot]);
        for (;; map = halved(map, is_srgb)) {
            for (std::size_t i = 0; i < map.rgb.size(); i += 3)
                entries.push_back(pixel(map.rgb[i], map.rgb[i + 1], map.rgb[i + 2]));
            if (map.size == ivec2(1)) break;
        }
    }

    void add_triangle(const PropTriangle& triangle, const Triangle& units, const dmat3& rotation,
                      std::uint32_t first_material) {
        const auto& [a, b, c] = units;
        add({pair(a.x, a.y), pair(a.z, b.x), pair(b.y, b.z), pair(c.x, c.y),
             pair(c.z, first_material + triangle.material)});
        for (const PropCorner& corner : triangle.corners)
            entries.push_back(folded(rotation * dvec3(corner.normal)));
        for (const PropCorner& corner : triangle.corners) {
            entries.push_back(pixel(linear_to_srgb(corner.colour.r), linear_to_srgb(corner.colour.g),
                                    linear_to_srgb(corner.colour.b)));
        }
        for (const PropCorner& corner : triangle.corners) add({word(corner.uv.x), word(corner.uv.y)});
        entries.push_back(word(images_per_metre(triangle)));
    }

    void add_geometry(std::size_t header, const Prop& prop, std::uint32_t first_material,
                      std::size_t extra_boxes) {
        // Round the corners to 16-bit units of the box that the prop stands in.
        const dmat3 rotation = prop.stance.rotation();
        const auto placed = [&](const PropCorner& corner) {
            return prop.stance.origin + rotation * dvec3(corner.position);
        };
        Box whole;
        for (const PropTriangle& triangle : prop.model.triangles) {
            for (const PropCorner& corner : triangle.corners) whole.add(placed(corner));
        }
        const double unit = std::max({whole.size().x, whole.size().y, whole.size().z}) / 65535;
        std::vector<Triangle> in_units(prop.model.triangles.size());
        for (std::size_t i = 0; i < in_units.size(); ++i) {
            std::ranges::transform(
                shortest_edge_first(prop.model.triangles[i]).corners, in_units[i].begin(),
                [&](const PropCorner& corner) { return glm::round((placed(corner) - whole.min) / unit); });
        }

        const SplitBoxes split = split_boxes(in_units, extra_boxes);
        const Bvh tree = build_bvh(split.boxes);

        // Write the header, the nodes, and then each leaf's triangles.
        const std::uint32_t nodes = next();
        const std::uint32_t triangles = nodes + node_entries * tree.nodes.size();
        std::ranges::copy(
            std::array{word(whole.min.x), word(whole.min.y), word(whole.min.z), word(unit), nodes, triangles},
            &entries[header]);
        for (const BvhNode& node : tree.nodes) {
            for (int axis = 0; axis < 3; ++axis)
                entries.push_back(pair(node.box.min[axis], node.box.max[axis]));
            const std::size_t link = node.is_leaf() ? triangles + triangle_entries * node.first_item
                                                    : nodes + node_entries * node.skip;
            entries.push_back((node.item_count << leaf_count_shift) + link);
        }
        for (const std::size_t box : tree.order) {
            const std::size_t i = split.triangles[box];
            add_triangle(shortest_edge_first(prop.model.triangles[i]), in_units[i], rotation, first_material);
        }
    }
};

/// The largest power of two, up to 2048, to which the textures can be held within `room` entries.
int longest_texture_side(std::span<const Prop> props, double room) {
    const auto entries_at = [&](int longest) {
        double sum = 0;
        for (const Prop& prop : props) {
            for (const PropMaterial& material : prop.model.materials) {
                for (ivec2 size : {material.colour_map.size, material.finish_map.size}) {
                    while (std::max(size.x, size.y) > longest) size = (size + 1) / 2;
                    sum += 2.0 * size.x * size.y;
                }
            }
        }
        return sum;
    };
    int longest = 2048;
    while (longest > 1 && entries_at(longest) > room) longest /= 2;
    return longest;
}

}  // namespace

PropTables prop_tables(std::span<const Prop> props, int first_entry, int most_entries) {
    std::size_t triangles = 0;
    std::size_t materials = 0;
    for (const Prop& prop : props) {
        triangles += prop.model.triangles.size();
        materials += prop.model.materials.size();
    }
    const std::size_t fixed = header_entries * props.size() + material_entries * materials;
    const double room =
        most_entries - static_cast<double>(fixed + 4 * materials + entries_per_box * triangles);
    if (room < 0 || materials > 65535)
        throw InputError(
            "the props have {} triangles and {} materials, which is more than the site's tables can hold",
            triangles, materials);

    Writer writer{static_cast<std::size_t>(first_entry), std::vector<std::uint32_t>(fixed)};
    // Slivers may take half of the room that is left, shared among the props by their triangles.
    const double extra_boxes = std::min(most_extra_boxes, room / 2 / entries_per_box);
    const int longest_side =
        longest_texture_side(props, std::min(room - extra_boxes * entries_per_box, most_texture_entries));
    std::uint32_t material_count = 0;
    for (std::size_t i = 0; i < props.size(); ++i) {
        const double share =
            static_cast<double>(props[i].model.triangles.size()) / static_cast<double>(triangles);
        writer.add_geometry(header_entries * i, props[i], material_count, floor_int(share * extra_boxes));
        for (const auto& [surface, colour_map, finish_map] : props[i].model.materials) {
            const std::size_t slot = header_entries * props.size() + material_entries * material_count++;
            const dvec3& c = surface.colour();
            std::ranges::transform(
                std::array{c.r, c.g, c.b, surface.metallic(), surface.roughness(), surface.ior()},
                &writer.entries[slot], word);
            writer.add_map(slot + 6, colour_map, true, longest_side);
            writer.add_map(slot + 9, finish_map, false, longest_side);
        }
    }
    return {std::move(writer.entries), first_entry + static_cast<int>(header_entries * props.size())};
}

}  // namespace moonsite
