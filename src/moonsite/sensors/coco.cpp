#include "moonsite/sensors/coco.h"

#include <fmt/format.h>

namespace moonsite {
namespace {

enum class Category : std::uint8_t { rock = 1, crater = 2 };

using Outline = std::vector<dvec2>;

/// Sutherland and Hodgman's clipping, against each edge of the image in turn.
Outline clipped_to_image(Outline outline, dvec2 size) {
    for (const int axis : {0, 1}) {
        for (const double edge : {0.0, size[axis]}) {
            const auto inside_by = [&](dvec2 point) { return edge == 0 ? point[axis] : edge - point[axis]; };
            Outline kept;
            for (std::size_t i = 0; i < outline.size(); ++i) {
                const dvec2 from = outline[i];
                const dvec2 to = outline[(i + 1) % outline.size()];
                if (inside_by(from) >= 0) kept.push_back(from);
                if (inside_by(from) * inside_by(to) < 0)
                    kept.push_back(glm::mix(from, to, inside_by(from) / (inside_by(from) - inside_by(to))));
            }
            outline = std::move(kept);
        }
    }
    return outline;
}

double area_within(const Outline& outline) {
    double twice = 0;
    for (std::size_t i = 0; i < outline.size(); ++i) {
        const dvec2 next = outline[(i + 1) % outline.size()];
        twice += outline[i].x * next.y - next.x * outline[i].y;
    }
    return std::abs(twice) / 2;
}

/// Whole numbers are written without a point, which makes the file a third smaller.
Json to_hundredths(double value) {
    const double rounded = std::round(value * 100) / 100;
    return rounded == std::floor(rounded) ? Json(std::llround(rounded)) : Json(rounded);
}

void annotate(const Json& feature, Category category, ivec2 size, Json& annotations) {
    // COCO counts from the top left pixel's corner.
    Outline outline = feature.at("outline_px");
    for (dvec2& point : outline) point += 0.5;
    outline = clipped_to_image(std::move(outline), size);
    const double area = area_within(outline);
    if (area < 1) return;

    Bounds box{outline[0], outline[0]};
    Json polygon;
    for (const dvec2 point : outline) {
        box = {glm::min(box.min, point), glm::max(box.max, point)};
        for (const int axis : {0, 1}) polygon.push_back(to_hundredths(point[axis]));
    }
    annotations.push_back({{"category_id", category},
                           {"bbox",
                            {to_hundredths(box.min.x), to_hundredths(box.min.y), to_hundredths(box.size().x),
                             to_hundredths(box.size().y)}},
                           {"area", to_hundredths(area)},
                           {"iscrowd", 0},
                           {"segmentation", Json::array({std::move(polygon)})},
                           {"feature", feature.at("id")},
                           {"diameter_m", feature.at("diameter_m")}});
    for (const char* key : {"height_m", "wear", "visible"}) {
        if (feature.contains(key)) annotations.back()[key] = feature.at(key);
    }
}

}  // namespace

Json coco_annotations(const Json& features, ivec2 size) {
    Json annotations = Json::array();
    for (const Json& rock : features.at("rocks")) {
        if (rock.at("pixels") >= least_annotated_rock_pixels)
            annotate(rock, Category::rock, size, annotations);
    }
    for (const Json& crater : features.at("craters")) annotate(crater, Category::crater, size, annotations);
    return annotations;
}

void write_coco(const fs::path& path, const std::vector<CocoImage>& images) {
    OutputFile file(path);
    const auto write_item = [&](std::size_t id, const Json& item) {
        file.write(bytes_of((id > 1 ? ",\n" : "\n") + item.dump()));
    };
    const Json categories{{{"id", Category::rock}, {"name", "rock"}, {"supercategory", "terrain"}},
                          {{"id", Category::crater}, {"name", "crater"}, {"supercategory", "terrain"}}};
    file.write(bytes_of(fmt::format(
        R"({{"info":{{"description":"Rendered by Moonsite"}},"licenses":[],"categories":{},"images":[)",
        categories.dump())));
    for (std::size_t id = 1; id <= images.size(); ++id) {
        const CocoImage& image = images[id - 1];
        write_item(
            id,
            {{"id", id}, {"file_name", image.file_name}, {"width", image.size.x}, {"height", image.size.y}});
    }
    file.write(bytes_of(std::string_view("],\n\"annotations\":[")));
    for (std::size_t image_id = 1, id = 1; image_id <= images.size(); ++image_id) {
        const CocoImage& image = images[image_id - 1];
        for (Json& annotation : coco_annotations(Json::parse(read_text(image.features)), image.size)) {
            annotation.update({{"id", id}, {"image_id", image_id}});
            write_item(id++, annotation);
        }
    }
    file.write(bytes_of(std::string_view("]}\n")));
    file.close();
}

}  // namespace moonsite
