#include "moonsite/dem/warp.h"

#include <cstring>

#include "moonsite/core/parallel.h"
#include "moonsite/dem/dequantise.h"
#include "moonsite/dem/poles.h"

namespace moonsite {
namespace {

constexpr int patch_side = 64;
constexpr Bounds nowhere{dvec2(1e300), dvec2(-1e300)};

/// Ignores a point that is not finite.
void include(Bounds& box, dvec2 point) {
    if (std::isfinite(point.x + point.y)) box = {glm::min(box.min, point), glm::max(box.max, point)};
}

std::vector<WarpPatch> project_patches(const Georeference& georeference, const Target& target,
                                       double tolerance_px) {
    const Window& window = target.window;
    const dvec3 centre = target.direction(window.x + window.width / 2, window.y + window.height / 2);
    const double middle = georeference.size().x / 2.0;
    const double near =
        georeference.wraps() ? georeference.pixels_of(std::array{centre}, middle)[0].x : middle;
    std::vector<WarpPatch> patches;
    for (std::vector<Window> pending = window.split(patch_side); !pending.empty();) {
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
        WarpPatch& patch = patches.emplace_back(WarpPatch{w, georeference.pixels_of(directions, near)});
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

/// The texels with no data that touch one which has some.
std::vector<ivec2> shores_of(const Raster<float>& values) {
    const Window inner = values.window().grown(-2);
    std::vector<ivec2> shores;
    for (int y = inner.y; y < inner.y_end(); ++y) {
        const float* row = &values.at(inner.x, y);
        for (int i = 0; i < inner.width; ++i) {
            if (!std::isnan(row[i])) continue;
            bool touches = false;
            for_each_texel({i - 1, -1, 3, 3},
                           [&](int x, int dy) { touches |= !std::isnan(row[dy * values.stride() + x]); });
            if (touches) shores.emplace_back(inner.x + i, y);
        }
    }
    return shores;
}

/// Fills `gaps` along straight lines from the data beside them, and returns the gaps that then touch data.
std::vector<ivec2> extend_into(const std::vector<ivec2>& gaps, Raster<float>& values) {
    std::vector<float> additions;
    additions.reserve(gaps.size());
    for (const ivec2 gap : gaps) {
        float sum = 0;
        float weight = 0;
        for_each_texel({-1, -1, 3, 3}, [&](int dx, int dy) {
            const float next = values.at(gap.x + dx, gap.y + dy);
            if (std::isnan(next)) return;
            const float beyond = values.at(gap.x + 2 * dx, gap.y + 2 * dy);
            const float trust = std::isnan(beyond) ? 1e-3F : 1;
            sum += trust * (std::isnan(beyond) ? next : 2 * next - beyond);
            weight += trust;
        });
        additions.push_back(sum / weight);
    }
    for (std::size_t i = 0; i < gaps.size(); ++i) values.at(gaps[i].x, gaps[i].y) = additions[i];

    std::vector<ivec2> next;
    for (const ivec2 gap : gaps) {
        for_each_texel(Window{gap.x, gap.y, 1, 1}.grown(1).clipped(values.window().grown(-2)),
                       [&](int x, int y) {
                           if (std::isnan(values.at(x, y))) next.emplace_back(x, y);
                       });
    }
    std::ranges::sort(next, {}, [](ivec2 texel) { return std::pair(texel.y, texel.x); });
    next.erase(std::ranges::unique(next).begin(), next.end());
    return next;
}

using Float4 = float __attribute__((vector_size(16)));

Float4 catmull_rom(float t) {
    return ((Float4{-0.5, 1.5, -1.5, 0.5} * t + Float4{1, -2.5, 2, -0.5}) * t + Float4{-0.5, 0, 0.5, 0}) * t +
           Float4{0, 1, 0, 0};
}

/// `first` is the first of 4 by 4 values, and `fraction` lies between the middle ones.
float interpolate(const float* first, std::ptrdiff_t stride, glm::vec2 fraction) {
    const auto row = [&](int i) {
        Float4 values{};
        std::memcpy(&values, first + i * stride, sizeof values);
        return values;
    };
    // Differences from one of the values keep the weights' rounding out of the result.
    const float centre = first[stride + 1];
    const Float4 down = catmull_rom(fraction.y);
    const Float4 second = row(1);
    const Float4 columns = (second - centre) + (row(0) - second) * down[0] +
                           ((row(2) - second) * down[2] + (row(3) - second) * down[3]);
    const Float4 terms = columns * catmull_rom(fraction.x);
    return centre + ((terms[0] + terms[2]) + (terms[1] + terms[3]));
}

/// Fills `out` from evenly spaced indices, counted from the corner of `values`, with no test for its edges.
/// Returns whether every tap had data.
bool interpolate_line(const Raster<float>& values, dvec2 start, dvec2 step, std::span<float> out) {
    assert(out.size() <= patch_side);
    const int count = static_cast<int>(out.size());

    // First all the positions, as vector code. They are measured from a near texel, so floats hold them.
    const ivec2 origin(glm::min(start, start + step * (count - 1.0)));
    const glm::vec2 from = start - dvec2(origin);
    const glm::vec2 by = step;
    std::array<int, patch_side> columns{};
    std::array<int, patch_side> rows{};
    std::array<float, patch_side> across{};
    std::array<float, patch_side> down{};
    for (int i = 0; i < patch_side; ++i) {
        const float x = from.x + by.x * static_cast<float>(i);
        const float y = from.y + by.y * static_cast<float>(i);
        columns[i] = static_cast<int>(x);
        rows[i] = static_cast<int>(y);
        across[i] = x - static_cast<float>(columns[i]);
        down[i] = y - static_cast<float>(rows[i]);
    }

    const std::ptrdiff_t stride = values.stride();
    const float* corner = &values.at(values.window().x + origin.x - 1, values.window().y + origin.y - 1);
    bool has_gaps = false;
    for (int i = 0; i < count; ++i) {
        out[i] = interpolate(corner + rows[i] * stride + columns[i], stride, {across[i], down[i]});
        has_gaps |= std::isnan(out[i]);
    }
    return !has_gaps;
}

}  // namespace

dvec2 WarpPatch::pixel(int x, int y) const {
    if (!each.empty()) return each[(y - texels.y) * texels.width + (x - texels.x)];
    const dvec2 f = dvec2(x - texels.x, y - texels.y) / dvec2(texels.width, texels.height);
    return glm::mix(glm::mix(corners[0], corners[1], f.x), glm::mix(corners[2], corners[3], f.x), f.y);
}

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

Warp::Warp(const Georeference& georeference, const Target& target)
    : georeference_(&georeference),
      texels_(target.window),
      factor_(std::max(round_int(target.texel_m / georeference.pixel_m()), 1)),
      patches_(project_patches(georeference, target, 0.01 * factor_)),
      needed_(nowhere) {
    for (const WarpPatch& patch : patches_) {
        for (const dvec2 pixel : patch.each.empty() ? patch.corners : patch.each) include(needed_, pixel);
    }
    // A global grid's rounded scale may stop a hair short of the pole.
    const dvec2 size = georeference.size();
    const dvec2 slack(georeference.wraps() ? size.x : 0, 0.01);
    needed_ = {glm::max(needed_.min, -slack), glm::min(needed_.max, size + slack)};
}

Raster<float> Warp::read_pixels(Heights& heights, double datum_m) const {
    constexpr int filter_margin = 4;
    const bool is_terraced = rounding_shows(heights.rounding_step_m(), factor_ * georeference_->pixel_m());
    Window window = Grid{static_cast<double>(factor_)}.covering(needed_).grown(
        filter_margin + (is_terraced ? dequantise_reach : 0));
    const RowFilter rows(*georeference_, window, factor_);
    window =
        Window::between(window.x - rows.margin(), window.y, window.x_end() + rows.margin(), window.y_end());

    Raster<float> values = heights.read(window, factor_, datum_m);
    if (is_terraced) dequantise(values, heights.rounding_step_m());
    rows.apply(values);
    return values;
}

Raster<float> Warp::apply(Heights& heights, double datum_m) const {
    if (needed_.min.x >= needed_.max.x || needed_.min.y >= needed_.max.y) return {texels_, std::nanf("")};
    Raster<float> values = read_pixels(heights, datum_m);
    const ivec2 corner(values.window().x, values.window().y);
    const double last_row = std::nextafter(georeference_->size().y, 0);
    const Bounds allowed = needed_.grown(1e-6);

    // From the corner of what was read, so positive, and truncation is a floor.
    const auto index_of = [&](dvec2 pixel) {
        return dvec2(pixel.x, std::clamp(pixel.y, 0.0, last_row)) / static_cast<double>(factor_) -
               dvec2(corner) - 0.5;
    };

    // Most rows of a patch are straight lines through unbroken data. The rest are left for later.
    Raster<float> result(texels_);
    std::vector<std::vector<int>> rows_left(patches_.size());
    parallel_for(patches_.size(), [&](std::size_t i) {
        const WarpPatch& patch = patches_[i];
        const Window& w = patch.texels;
        for (int y = w.y; y < w.y_end(); ++y) {
            const dvec2 first = patch.pixel(w.x, y);
            const dvec2 last = patch.pixel(w.x_end() - 1, y);
            const bool is_straight = patch.each.empty() && allowed.contains(first) && allowed.contains(last);
            const dvec2 step = (index_of(last) - index_of(first)) / std::max(w.width - 1.0, 1.0);
            if (!is_straight || !interpolate_line(values, index_of(first), step,
                                                  {&result.at(w.x, y), static_cast<std::size_t>(w.width)}))
                rows_left[i].push_back(y);
        }
    });

    // Continue the data two pixels into each gap, so that the filter has taps at an edge. A texel still has
    // no data if its nearest pixel had none.
    std::vector<bool> was_gap(static_cast<std::size_t>(values.stride()) * values.window().height);
    const auto offset_of = [&](ivec2 index) { return index.y * values.stride() + index.x; };
    std::vector<ivec2> gaps = shores_of(values);
    for (int ring = 0; ring < 2; ++ring) {
        for (const ivec2 gap : gaps) was_gap[offset_of(gap - corner)] = true;
        gaps = extend_into(gaps, values);
    }

    const float* origin = &values.at(corner.x, corner.y);
    parallel_for(patches_.size(), [&](std::size_t i) {
        const WarpPatch& patch = patches_[i];
        for (const int y : rows_left[i]) {
            for (int x = patch.texels.x; x < patch.texels.x_end(); ++x) {
                result.at(x, y) = std::nanf("");
                const dvec2 pixel = patch.pixel(x, y);
                if (!allowed.contains(pixel)) continue;
                const dvec2 index = index_of(pixel);
                const ivec2 texel(index);
                if (!was_gap[offset_of(ivec2(index + 0.5))])
                    result.at(x, y) =
                        interpolate(origin + offset_of(texel - 1), values.stride(), index - dvec2(texel));
            }
        }
    });
    return result;
}

}  // namespace moonsite
