// The rocks and craters in view, as COCO's annotations for detection and instance segmentation.
#pragma once

#include "moonsite/core/json.h"
#include "moonsite/io/files.h"

namespace moonsite {

/// Smaller rocks are in the label images alone.
inline constexpr int least_annotated_rock_pixels = 16;

/// One image's annotations, without their `id` and `image_id`, from its `features` layer.
Json coco_annotations(const Json& features, ivec2 size);

struct CocoImage {
    std::string file_name;
    ivec2 size;
    fs::path features;  ///< The file of that layer.
};

/// Holds one image's annotations at a time.
void write_coco(const fs::path& path, const std::vector<CocoImage>& images);

}  // namespace moonsite
