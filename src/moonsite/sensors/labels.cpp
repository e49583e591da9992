#include "moonsite/sensors/labels.h"

#include "moonsite/core/parallel.h"

namespace moonsite {

dvec2 map_position(const SiteFrame& frame, const Camera& camera, ivec2 pixel, const PixelTruth& truth) {
    return frame.map_and_height(camera.eye +
                                camera.axes * camera.lens.direction(pixel) * double{truth.distance_m});
}

const Sample& Labeller::sample_round(Cursor& cursor, double texel_m, ivec2 texel, Channels channels) const {
    const Square square{texel_m, floor_div(texel.x, tile_side), floor_div(texel.y, tile_side)};
    if (square != cursor.square) {
        cursor = {square, (channels.rock_id ? rock_squares_ : provenance_squares_).get(square, [&] {
                      Sample sample = terrain_->sample(
                          {texel_m}, {square.x * tile_side, square.y * tile_side, tile_side, tile_side},
                          channels);
                      sample.rock_height = {};
                      return sample;
                  })};
    }
    return *cursor.sample;
}

template <class Label, class LabelAt>
Raster<Label> Labeller::label_pixels(const Camera& camera, const Raster<PixelTruth>& truth,
                                     LabelAt label_at) const {
    Raster<Label> labels(truth.window(), 0);
    const std::vector<Window> blocks = truth.window().split(tile_side);
    parallel_for_each(blocks, [&](const Window& block) {
        Cursor cursor;
        for_each_texel(block, [&](int x, int y) {
            const PixelTruth& pixel = truth.at(x, y);
            if (pixel.kind != SurfaceClass::soil && pixel.kind != SurfaceClass::rock) return;
            labels.at(x, y) = label_at(cursor, pixel, map_position(terrain_->frame(), camera, {x, y}, pixel));
        });
    });
    return labels;
}

std::uint64_t Labeller::rock_id(Cursor& cursor, const PixelTruth& pixel, dvec2 map) const {
    if (pixel.kind != SurfaceClass::rock || pixel.rock_id != 0) return pixel.rock_id;
    // The nearest corner of the cell that has a rock, in the pixel's level or else in the one that it
    // fades into.
    for (const double texel_m : {pixel.texel_m, 2 * pixel.texel_m}) {
        const dvec2 index = Grid{texel_m}.index(map);
        const ivec2 nearest(round_int(index.x), round_int(index.y));
        const ivec2 other = nearest + ivec2(glm::sign(index - dvec2(nearest)));
        for (const ivec2 texel : {nearest, ivec2(other.x, nearest.y), ivec2(nearest.x, other.y), other}) {
            const std::uint64_t id =
                sample_round(cursor, texel_m, texel, {.rock_id = true}).rock_id.at(texel.x, texel.y);
            if (id != 0) return id;
        }
    }
    return 0;
}

std::uint64_t Labeller::rock_id(const PixelTruth& point, dvec2 map) const {
    Cursor cursor;
    return rock_id(cursor, point, map);
}

Raster<std::uint64_t> Labeller::rock_ids(const Camera& camera, const Raster<PixelTruth>& truth) const {
    return label_pixels<std::uint64_t>(
        camera, truth,
        [&](Cursor& cursor, const PixelTruth& pixel, dvec2 map) { return rock_id(cursor, pixel, map); });
}

Raster<std::uint8_t> Labeller::provenance(const Camera& camera, const Raster<PixelTruth>& truth) const {
    if (terrain_->dems().empty()) return {truth.window(), 0};
    return label_pixels<std::uint8_t>(camera, truth, [&](Cursor& cursor, const PixelTruth& pixel, dvec2 map) {
        const int stored = terrain_->finest_stored_octave(Bounds::around(map, 2 * tile_side * pixel.texel_m));
        const double texel_m = std::max<double>(pixel.texel_m, std::ldexp(1.0, stored));
        const ivec2 texel = glm::floor(map / texel_m);
        return sample_round(cursor, texel_m, texel, {.provenance = true}).provenance.at(texel.x, texel.y);
    });
}

}  // namespace moonsite
