// The layers of a frame.
#pragma once

#include <set>
#include <unordered_map>

#include "moonsite/core/image.h"
#include "moonsite/core/json.h"
#include "moonsite/sensors/labels.h"
#include "moonsite/site/site.h"

namespace moonsite {

enum class FrameLayer : std::uint8_t {
    image,
    radiance,
    depth,
    normal,
    rock,
    prop,
    sunlit,
    kind,
    provenance,
    features,
    range,
    flow
};

using FrameLayers = std::set<FrameLayer>;

struct LayerFormat {
    FrameLayer layer;
    std::string_view name;    ///< In --layers.
    std::string_view suffix;  ///< Of its file.
    int channels;             ///< Of an array; 0 for the picture and the features.
    int value_bytes;          ///< Float32 or a byte.
};

const LayerFormat& format_of(FrameLayer layer);
FrameLayers default_layers();

/// From names between commas, or "all". Throws InputError.
FrameLayers parse_layers(std::string_view names);

/// Each rock's row in the site's rocks.csv, from 1.
using RockRows = std::unordered_map<std::uint64_t, int>;
RockRows read_rock_rows(const Site& site);

/// The values of one frame's `rock` layer. Rocks that the site's catalogue lacks are numbered on from its
/// last row, in the order in which they are met.
class RockNumbers {
public:
    explicit RockNumbers(const RockRows& catalogue) : catalogue_(&catalogue) {}

    int of(std::uint64_t id);

    /// The first such number, and their ids.
    Json others() const;

private:
    const RockRows* catalogue_;
    RockRows others_;
    std::vector<std::uint64_t> other_ids_;
};

/// Some rows of a frame, with the labels that its layers need.
struct LabelledRows {
    const Camera& camera;
    const Frame& frame;
    Raster<std::uint64_t> rock_ids{};
    Raster<std::uint8_t> provenance{};
    std::optional<Placement> next{};  ///< Where the camera is in the next frame.
};

/// Whether `depth` is along the ray, for a lens that has no image plane, and not along z.
bool depth_is_range(const Lens& lens);

/// Rows of values, as a .npy file holds them.
struct LayerArray {
    char kind = 0;  ///< 'f' or 'u'.
    int value_bytes = 0;
    int channels = 0;
    Image pixels{};  ///< Its own channels are bytes.

    /// Uninitialised.
    static LayerArray of(FrameLayer layer, ivec2 size);

    /// Rows, columns, and channels if there are several.
    std::vector<int> shape() const;
};

/// Those rows of a layer that has `channels`.
LayerArray array_rows(FrameLayer layer, const LabelledRows& rows, RockNumbers& rock_numbers);

}  // namespace moonsite
