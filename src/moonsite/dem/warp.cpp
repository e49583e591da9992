#include "moonsite/dem/warp.h"

#include "moonsite/core/parallel.h"

namespace moonsite {
namespace {

constexpr Bounds nowhere{dvec2(1e300), dvec2(-1e300)};

/// Ignores a point that is not finite.
void include(Bounds& box, dvec2 point) {
    if (std::isfinite(point.x + point.y)) box = {glm::min(box.min, point), glm::max(box.max, point)};
}

/// Where the texels of a square fall in the raster: bilinear between its corners, or one by one if even a
/// small square is too distorted for that, as across a seam or at a pole.
struct Patch {
    Window texels;
    std::vector<dvec2> corners{};
    std::vector<dvec2> each{};

    dvec2 pixel(int x, int y) const {
        if (!each.empty()) return each[(y - texels.y) * texels.width + (x - texels.x)];
        const dvec2 f = dvec2(x - texels.x, y - texels.y) / dvec2(texels.width, texels.height);
        return glm::mix(glm::mix(corners[0], corners[1], f.x), glm::mix(corners[2], corners[3], f.x), f.y);
    }
};

std::vector<Patch> project_patches(const Georeference& georeference, const Target& target,
                                   double tolerance_px) {
    const Window& window = target.window;
    const dvec3 centre = target.direction(window.x + window.width / 2, window.y + window.height / 2);
    const double middle = georeference.size().x / 2.0;
    const double near =
        georeference.wraps() ? georeference.pixels_of(std::array{centre}, middle)[0].x : middle;
    std::vector<Patch> patches;
    for (std::vector<Window> pending = window.split(64); !pending.empty();) {
        const Window w = pending.back();
        pending.pop_back();
        const std::array<ivec2, 7> probes{{{0, 0},
                                           {w.width, 0},
                                           {0, w.height},
                                           {w.width, w.height},
                                           {w.width / 2, w.height / 2},
                                           {w.width / 2, 0},
                                           {0, w.height / 2}}};
        std::vector<dvec3> directions;
        directions.reserve(probes.size());
        for (const ivec2 p : probes) directions.push_back(target.direction(w.x + p.x, w.y + p.y));
        Patch& patch = patches.emplace_back(Patch{w, georeference.pixels_of(directions, near)});
        bool close = true;
        for (std::size_t i = 4; i < probes.size(); ++i) {
            close = close && glm::distance(patch.pixel(w.x + probes[i].x, w.y + probes[i].y),
                                           patch.corners[i]) < tolerance_px;
        }
        if (close) continue;
        if (const int side = std::max(w.width, w.height); side > 8) {
            patches.pop_back();
            std::ranges::copy(w.split((side + 1) / 2), std::back_inserter(pending));
            continue;
        }
        directions.clear();
        for_each_texel(w, [&](int x, int y) { directions.push_back(target.direction(x, y)); });
        patch.each = georeference.pixels_of(directions, near);
    }
    return patches;
}

/// Continues the data one pixel into each gap, along straight lines, so that the filter has taps at an edge.
void extend(Raster<float>& values) {
    std::vector<std::pair<float*, float>> additions;
    for_each_texel(values.window().grown(-2), [&](int x, int y) {
        if (!std::isnan(values.at(x, y))) return;
        float sum = 0;
        float weight = 0;
        for_each_texel({-1, -1, 3, 3}, [&](int dx, int dy) {
            const float next = values.at(x + dx, y + dy);
            if (std::isnan(next)) return;
            const float beyond = values.at(x + 2 * dx, y + 2 * dy);
            const float trust = std::isnan(beyond) ? 1e-3F : 1;
            sum += trust * (std::isnan(beyond) ? next : 2 * next - beyond);
            weight += trust;
        });
        if (weight > 0) additions.emplace_back(&values.at(x, y), sum / weight);
    });
    for (const auto& [place, value] : additions) *place = value;
}

using Float4 = float __attribute__((vector_size(16)));

Float4 catmull_rom(float t) {
    return ((Float4{-0.5, 1.5, -1.5, 0.5} * t + Float4{1, -2.5, 2, -0.5}) * t + Float4{-0.5, 0, 0.5, 0}) * t +
           Float4{0, 1, 0, 0};
}

float interpolate(const Raster<float>& values, ivec2 texel, glm::vec2 fraction) {
    const Float4 down = catmull_rom(fraction.y);
    const float centre = values.at(texel.x, texel.y);
    const float* row = &values.at(texel.x - 1, texel.y - 1);
    Float4 columns{};
    for (int i = 0; i < 4; ++i, row += values.stride())
        columns += (Float4{row[0], row[1], row[2], row[3]} - centre) * down[i];
    columns *= catmull_rom(fraction.x);
    return centre + ((columns[0] + columns[2]) + (columns[1] + columns[3]));
}

}  // namespace

Bounds footprint_of(const Georeference& georeference, const SiteFrame& frame) {
    const Bounds limit = Bounds::around({0, 0}, 1.6 * max_reach_m);
    constexpr int n = 128;
    const dvec2 size = georeference.size();
    std::vector<dvec2> outline;
    for (int i = 0; i <= n; ++i) {
        const double f = static_cast<double>(i) / n;
        for (const dvec2 p : {dvec2(f, 0), dvec2(f, 1), dvec2(0, f), dvec2(1, f)})
            outline.push_back(p * size);
    }
    Bounds box = nowhere;
    bool whole = true;
    for (const dvec3& direction : georeference.directions_of(outline)) {
        const bool near =
            glm::dot(direction, frame.axes()[2]) > 0 && limit.contains(frame.map_position(direction));
        if (near) include(box, frame.map_position(direction));
        whole = whole && near;
    }
    if (whole) return box;

    // It runs off the map, so ask instead which parts of the map it has.
    const Grid probes{limit.size().x / n};
    std::vector<dvec3> directions;
    for_each_texel(probes.covering(limit),
                   [&](int x, int y) { directions.push_back(frame.direction(probes.centre(x, y))); });
    const std::vector<dvec2> pixels = georeference.pixels_of(directions, size.x / 2);
    for (std::size_t i = 0; i < pixels.size(); ++i) {
        if (Bounds{{0, 0}, size}.contains(pixels[i])) include(box, frame.map_position(directions[i]));
    }
    if (box.min.x > box.max.x) return {};
    box = box.grown(2 * probes.texel_m);
    return {glm::max(box.min, limit.min), glm::min(box.max, limit.max)};
}

Raster<float> warp(Heights& heights, const Georeference& georeference, const Target& target, double datum_m) {
    const int factor = std::max(round_int(target.texel_m / georeference.pixel_m()), 1);
    const std::vector<Patch> patches = project_patches(georeference, target, 0.01 * factor);

    // A global grid's rounded scale may stop a hair short of the pole.
    const dvec2 size = georeference.size();
    const dvec2 slack(georeference.wraps() ? size.x : 0, 0.01);
    Bounds needed = nowhere;
    for (const Patch& patch : patches) {
        for (const dvec2 pixel : patch.each.empty() ? patch.corners : patch.each) include(needed, pixel);
    }
    needed = {glm::max(needed.min, -slack), glm::min(needed.max, size + slack)};
    Raster<float> result(target.window, std::nanf(""));
    if (needed.min.x >= needed.max.x || needed.min.y >= needed.max.y) return result;

    const Grid squares{static_cast<double>(factor)};
    Raster<float> values = heights.read(squares.covering(needed).grown(4), factor, datum_m);
    Raster<bool> measured(values.window());
    for_each_texel(values.window(), [&](int x, int y) { measured.at(x, y) = !std::isnan(values.at(x, y)); });
    extend(values);
    extend(values);

    const double last_row = std::nextafter(size.y, 0);
    const Bounds allowed = needed.grown(1e-6);
    const double per_pixel = 1.0 / factor;
    const ivec2 corner(values.window().x, values.window().y);
    const dvec2 first = dvec2(corner) + 0.5;
    parallel_for_each(patches, [&](const Patch& patch) {
        const Window& w = patch.texels;
        for (int y = w.y; y < w.y_end(); ++y) {
            const dvec2 start = patch.pixel(w.x, y);
            const dvec2 step = patch.each.empty() ? patch.pixel(w.x + 1, y) - start : dvec2(0);
            for (int x = w.x; x < w.x_end(); ++x) {
                const dvec2 pixel =
                    patch.each.empty() ? start + step * static_cast<double>(x - w.x) : patch.pixel(x, y);
                if (!allowed.contains(pixel)) continue;
                // From the corner of what was read, so positive, and truncation is a floor.
                const dvec2 index = dvec2(pixel.x, std::clamp(pixel.y, 0.0, last_row)) * per_pixel - first;
                const ivec2 texel(index);
                const ivec2 nearest = corner + ivec2(index + 0.5);
                if (measured.at(nearest.x, nearest.y))
                    result.at(x, y) = interpolate(values, corner + texel, index - dvec2(texel));
            }
        }
    });
    return result;
}

}  // namespace moonsite
