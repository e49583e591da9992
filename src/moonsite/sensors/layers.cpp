#include "moonsite/sensors/layers.h"

#include <cstring>

#include "moonsite/core/error.h"
#include "moonsite/core/text.h"
#include "moonsite/sensors/features_in_view.h"
#include "moonsite/terrain/features/catalogue.h"

namespace moonsite {
namespace {

constexpr float no_value = std::numeric_limits<float>::quiet_NaN();

// clang-format off
constexpr std::array<LayerFormat, 12> formats{{
    {FrameLayer::image,      "image",      ".png",            0, 0},
    {FrameLayer::radiance,   "radiance",   "_radiance.npy",   3, 4},
    {FrameLayer::depth,      "depth",      "_depth.npy",      1, 4},
    {FrameLayer::normal,     "normal",     "_normal.npy",     3, 4},
    {FrameLayer::rock,       "rock",       "_rock.npy",       1, 4},
    {FrameLayer::prop,       "prop",       "_prop.npy",       1, 4},
    {FrameLayer::sunlit,     "sunlit",     "_sunlit.npy",     1, 4},
    {FrameLayer::kind,       "class",      "_class.npy",      1, 1},
    {FrameLayer::provenance, "provenance", "_provenance.npy", 1, 1},
    {FrameLayer::features,   "features",   "_features.json",  0, 0},
    {FrameLayer::range,      "range",      "_range.npy",      1, 4},
    {FrameLayer::flow,       "flow",       "_flow.npy",       2, 4},
}};
// clang-format on

/// NaN if the point is not in the lens's field from where the camera goes next.
glm::vec2 flow_at(const Camera& camera, const Placement& in_next, ivec2 pixel, double distance_m) {
    const dvec3 point = in_next * (camera.lens.direction(pixel) * distance_m);
    if (!camera.lens.sees(point)) return glm::vec2(no_value);
    return camera.lens.shift(pixel, camera.lens.pixel(point));
}

}  // namespace

const LayerFormat& format_of(FrameLayer layer) {
    return formats.at(static_cast<std::size_t>(layer));
}

FrameLayers default_layers() {
    using enum FrameLayer;
    return {image, radiance, depth, normal, rock, prop};
}

FrameLayers parse_layers(std::string_view names) {
    FrameLayers layers;
    const std::string lower = lower_case(names);
    for (const std::string_view name : split(lower, ',')) {
        const auto is_named = [&](const LayerFormat& format) { return name == format.name || name == "all"; };
        if (std::ranges::none_of(formats, is_named)) {
            std::string known;
            for (const LayerFormat& format : formats) known += fmt::format("{}, ", format.name);
            throw InputError("--layers: there is no layer '{}'; give some of {}or all", name, known);
        }
        for (const LayerFormat& format : formats) {
            if (is_named(format)) layers.insert(format.layer);
        }
    }
    return layers;
}

RockRows read_rock_rows(const Site& site) {
    RockRows rows;
    for (int row = 0; const CatalogueRow& rock : read_catalogue(site.file("rocks.csv"), FeatureKind::rocks))
        rows[rock.id] = ++row;
    return rows;
}

int RockNumbers::of(std::uint64_t id) {
    if (id == 0) return 0;
    if (const auto listed = catalogue_->find(id); listed != catalogue_->end()) return listed->second;
    const auto [entry, is_new] = others_.try_emplace(id, catalogue_->size() + others_.size() + 1);
    if (is_new) other_ids_.push_back(id);
    return entry->second;
}

Json RockNumbers::others() const {
    Json ids = Json::array();
    for (const std::uint64_t id : other_ids_) ids.push_back(rock_name(id));
    return {{"first", catalogue_->size() + 1}, {"ids", std::move(ids)}};
}

bool depth_is_range(const Lens& lens) {
    return lens.projection.model() == LensModel::dome ||
           lens.projection.model() == LensModel::equirectangular;
}

LayerArray LayerArray::of(FrameLayer layer, ivec2 size) {
    const LayerFormat& format = format_of(layer);
    return {format.value_bytes == 1 ? 'u' : 'f', format.value_bytes, format.channels,
            Image(size.x, size.y, format.channels * format.value_bytes)};
}

std::vector<int> LayerArray::shape() const {
    if (channels == 1) return {pixels.height, pixels.width};
    return {pixels.height, pixels.width, channels};
}

LayerArray array_rows(FrameLayer layer, const LabelledRows& rows, RockNumbers& rock_numbers) {
    const Raster<PixelTruth>& truth = rows.frame.truth;
    const Window& pixels = truth.window();
    const auto packed = [&](auto value_at) {
        LayerArray array = LayerArray::of(layer, {pixels.width, pixels.height});
        assert(sizeof(value_at(0, 0)) == static_cast<std::size_t>(array.pixels.channels));
        std::uint8_t* next = array.pixels.bytes.data();
        for_each_texel(pixels, [&](int x, int y) {
            const auto value = value_at(x, y);
            std::memcpy(next, &value, sizeof(value));
            next += sizeof(value);
        });
        return array;
    };
    const auto off_sky = [&](auto value_of) {
        return packed([&](int x, int y) {
            using Value = decltype(value_of(x, y));
            return truth.at(x, y).kind == SurfaceClass::sky ? Value(no_value) : value_of(x, y);
        });
    };
    const glm::mat3 axes = rows.camera.axes;
    switch (layer == FrameLayer::depth && depth_is_range(rows.camera.lens) ? FrameLayer::range : layer) {
        case FrameLayer::radiance:
            return packed([&](int x, int y) { return rows.frame.radiance.at(x, y); });
        case FrameLayer::depth:
            return off_sky([&](int x, int y) {
                return static_cast<float>(truth.at(x, y).distance_m * rows.camera.lens.direction({x, y}).z);
            });
        case FrameLayer::normal:
            return off_sky([&](int x, int y) { return truth.at(x, y).normal * axes; });
        case FrameLayer::rock:
            return off_sky(
                [&](int x, int y) { return static_cast<float>(rock_numbers.of(rows.rock_ids.at(x, y))); });
        case FrameLayer::prop:
            return off_sky([&](int x, int y) { return static_cast<float>(truth.at(x, y).prop); });
        case FrameLayer::sunlit:
            return off_sky([&](int x, int y) { return truth.at(x, y).sunlit; });
        case FrameLayer::kind:
            return packed([&](int x, int y) { return truth.at(x, y).kind; });
        case FrameLayer::provenance:
            return packed([&](int x, int y) { return rows.provenance.at(x, y); });
        case FrameLayer::range:
            return off_sky([&](int x, int y) { return truth.at(x, y).distance_m; });
        case FrameLayer::flow: {
            if (!rows.next) return packed([](int, int) { return glm::vec2(no_value); });
            const Placement in_next = rows.next->inverse() * Placement{rows.camera.eye, rows.camera.axes};
            return off_sky([&](int x, int y) {
                return flow_at(rows.camera, in_next, {x, y}, truth.at(x, y).distance_m);
            });
        }
        case FrameLayer::image:
        case FrameLayer::features:
            break;
    }
    throw std::logic_error("that layer is not an array");
}

}  // namespace moonsite
