#include "moonsite/props/prop.h"

#include "moonsite/core/error.h"
#include "moonsite/core/text.h"

namespace moonsite {
namespace {

void fill_channel(TextureMap& map, std::size_t channel) {
    for (std::size_t i = channel; i < map.rgb.size(); i += 3) map.rgb[i] = 255;
}

dvec3 paint_of(const PropConfig& prop) {
    if (!prop.colour.empty() && !prop.colour_srgb.empty())
        throw InputError("give colour or colour_srgb, not both");
    std::vector<double> values = prop.colour.empty() ? prop.colour_srgb : prop.colour;
    if (values.size() == 2) throw InputError("a colour is one grey or [red, green, blue]");
    for (double& value : values) {
        if (prop.colour_srgb.empty()) break;
        if (value < 0 || value > 255 || value != std::floor(value))
            throw InputError("colour_srgb must be whole numbers from 0 to 255, not {}", value);
        value = srgb_to_linear(static_cast<std::uint8_t>(value));
    }
    return {values.front(), values[values.size() / 2], values.back()};
}

}  // namespace

std::string prop_name(const PropConfig& prop) {
    return prop.name.empty() ? prop.model.stem().string() : prop.name;
}

PropModel dressed(PropModel model, const PropConfig& prop) {
    for (auto& [surface, colour_map, finish_map] : model.materials) {
        const auto chosen = [](const std::vector<double>& given, double own) {
            return given.empty() ? own : given[0];
        };
        surface = OpaqueSurface(prop.is_painted() ? paint_of(prop) : surface.colour(),
                                chosen(prop.metallic, surface.metallic()),
                                chosen(prop.roughness, surface.roughness()), chosen(prop.ior, surface.ior()));
        if (prop.is_painted()) colour_map = {};
        if (!prop.roughness.empty()) fill_channel(finish_map, 1);
        if (!prop.metallic.empty()) fill_channel(finish_map, 2);
    }
    const Box box = box_round(model);
    const double size_m = prop.scale * std::max({box.size().x, box.size().y, box.size().z});
    if (std::isnan(size_m) || size_m < 1e-3 || size_m > 200) {
        throw InputError(
            "it would be {} across, and must be from 1 mm to 200 m; set its scale, such as 0.001 for "
            "millimetres",
            format_length(size_m));
    }
    const dvec3 underside(dvec2(box.min + box.max) / 2.0, box.min.z);
    for (PropTriangle& triangle : model.triangles) {
        for (PropCorner& corner : triangle.corners) {
            corner.position = (dvec3(corner.position) - underside) * prop.scale;
            if (prop.is_painted()) corner.colour = glm::vec3(1);
        }
    }
    return model;
}

double footprint_radius_m(const PropModel& model) {
    float radius_m = 0;
    for (const PropTriangle& triangle : model.triangles) {
        for (const PropCorner& corner : triangle.corners)
            radius_m = std::max(radius_m, glm::length(glm::vec2(corner.position)));
    }
    return radius_m;
}

Stance settle(const PropModel& model, const PropConfig& prop, const SiteFrame& frame,
              const HeightField& ground) {
    const double tall_m = box_round(model).size().z;
    const dmat3 turned = attitude(prop.heading_deg, 0, 0);
    const dvec2 position = prop.position_m.at(0);
    std::vector<dvec3> feet;
    for (const PropTriangle& triangle : model.triangles) {
        for (const PropCorner& corner : triangle.corners) {
            if (corner.position.z <= 0.01 * tall_m) feet.push_back(turned * dvec3(corner.position));
        }
    }
    const auto ground_under = [&](const dvec3& foot) {
        const std::optional<GroundPoint> point = ground(position + dvec2(foot));
        if (!point) throw InputError("it stands beyond the site's last level");
        return frame.cartesian(position + dvec2(foot), point->height_m).z;
    };

    // A plane through the ground at its feet, held toward level where they are too close together to tilt it.
    dmat3 moments(0);
    dvec3 sums(0);
    for (const dvec3& foot : feet) {
        const dvec3 terms(foot.x, foot.y, 1);
        moments += glm::outerProduct(terms, terms);
        sums += terms * ground_under(foot);
    }
    for (const int axis : {0, 1}) moments[axis][axis] += moments[2][2] * (square(0.03 * tall_m) + 1e-8);
    const dvec3 plane = glm::inverse(moments) * sums;
    const dvec3 normal = glm::normalize(dvec3(-plane.x, -plane.y, 1));
    const dvec3 right = glm::normalize(glm::cross(turned[1], normal));
    Stance stance{frame.cartesian(position, ground(position).value_or(GroundPoint{}).height_m),
                  {right, glm::cross(normal, right), normal}};

    double lowest = std::numeric_limits<double>::infinity();
    for (const dvec3& foot : feet) {
        const dvec3 tilted = stance.rotation() * (glm::transpose(turned) * foot);
        lowest = std::min(lowest, ground_under(tilted) - tilted.z + foot.z);
    }
    stance.origin.z = lowest;
    return stance;
}

}  // namespace moonsite
