#include "moonsite/tracer/sight.h"

#include <deque>
#include <numeric>

#include "moonsite/tracer/beam.h"

namespace moonsite {
namespace {

/// Beams divide down to blocks of this many pixels a side, whose rays are then marched.
constexpr int leaf_side = 8;

/// From each contact of their beam, rays are marched this many pixels' widths before it is asked again.
constexpr double march_pixels = 160;

/// The widest beam is about this wide, so that it crosses any distance in a few dozen steps.
constexpr double widest_spread = 0.1;

/// The rays through the centres of a window's pixels. A pinhole's are made as they are needed, and the
/// corners of a block bound it. Those of another lens are costly and may bulge, so they are kept.
class CentralRays {
public:
    CentralRays(const Camera& camera, Detail detail, const Window& pixels)
        : camera_(&camera), detail_(detail) {
        if (camera.lens.is_pinhole()) return;
        kept_ = Raster<std::optional<Ray>>(pixels, std::nullopt);
        for_each_texel(pixels, [&](int x, int y) {
            if (const auto rays = PixelRays::of(camera, detail, {x, y})) kept_.at(x, y) = rays->centre();
        });
    }

    /// None if the block has no rays.
    std::optional<Cone> cone_round(const Window& block) const {
        return kept_.empty() ? cone_round_corners(block) : cone_round_kept(block);
    }

    void append(const Window& block, Sights& sights) const {
        if (!kept_.empty()) {
            return for_each_kept(block, [&](ivec2 pixel, const Ray& ray) {
                sights.pixels.push_back(pixel);
                sights.rays.push_back(ray);
            });
        }
        const std::size_t first = sights.rays.size();
        sights.pixels.resize(first + static_cast<std::size_t>(block.width) * block.height);
        sights.rays.resize(sights.pixels.size());
        for_each_texel(block, [&, own = *camera_, detail = detail_, next = first](int x, int y) mutable {
            sights.pixels[next] = {x, y};
            sights.rays[next++] = PixelRays::of_pinhole(own, detail, {x, y}).centre();
        });
    }

private:
    static constexpr double least_cone = 1e-5;

    template <class Visit>
    void for_each_kept(const Window& block, Visit visit) const {
        for_each_texel(block, [&](int x, int y) {
            if (const std::optional<Ray>& ray = kept_.at(x, y)) visit(ivec2(x, y), *ray);
        });
    }

    Cone cone_round_corners(const Window& block) const {
        const Lens& lens = camera_->lens;
        const dvec2 first(block.x, block.y);
        const dvec2 last(block.x_end() - 1, block.y_end() - 1);
        const dvec3 axis = lens.pinhole_direction((first + last) / 2.0);
        double spread = lens.pinhole_pixel_angle(axis);
        for (const dvec2 corner : {first, last, dvec2(first.x, last.y), dvec2(last.x, first.y)})
            spread = std::max(spread, glm::distance(lens.pinhole_direction(corner), axis));
        return {camera_->axes * axis, std::max(spread, least_cone)};
    }

    std::optional<Cone> cone_round_kept(const Window& block) const {
        dvec3 sum(0);
        const Ray* any = nullptr;
        for_each_kept(block, [&](ivec2, const Ray& ray) {
            sum += ray.direction;
            any = &ray;
        });
        if (any == nullptr) return {};
        // The rays of a whole panorama cancel.
        const dvec3 axis = glm::normalize(glm::length(sum) > 0.5 ? sum : dvec3(any->direction));
        double widest_squared = square(std::max<double>(any->spread, least_cone));
        for_each_kept(block, [&](ivec2, const Ray& ray) {
            const dvec3 apart = dvec3(ray.direction) - axis;
            widest_squared = std::max(widest_squared, glm::dot(apart, apart));
        });
        return Cone{axis, std::sqrt(widest_squared)};
    }

    const Camera* camera_;
    Detail detail_;
    Raster<std::optional<Ray>> kept_;
};

struct Looker {
    World& world;
    const CentralRays& central;
    bool skip_sky;
    const std::function<void(Sights&)>& visit;
    Sights sights{};
    std::vector<std::size_t> pending{};
    std::vector<Ray> rays{};
    std::vector<float> distances_m{};

    void divide(Beam& beam, const Window& pixels) {
        if (skip_sky && std::isinf(beam.next_contact_m(0))) return;
        int side = leaf_side;
        while (2 * side < std::max(pixels.width, pixels.height)) side *= 2;
        for (const Window& part : pixels.split(side)) {
            const std::optional<Cone> cone = central.cone_round(part);
            if (!cone) continue;
            Beam narrower(beam, *cone);
            side == leaf_side ? march_leaf(narrower, part) : divide(narrower, part);
        }
        if (side > leaf_side) return;
        visit(sights);
        sights.pixels.clear();
        sights.rays.clear();
        sights.grounds_m.clear();
    }

    void march_leaf(Beam& beam, const Window& pixels) {
        if (skip_sky && std::isinf(beam.next_contact_m(0))) return;
        const std::size_t first = sights.rays.size();
        central.append(pixels, sights);
        pending.resize(sights.rays.size() - first);
        std::iota(pending.begin(), pending.end(), first);
        sights.grounds_m.resize(sights.rays.size(), never);

        // Where levels step, a coarse one does not bound the finer, so asking the beam again would gain
        // nothing.
        const bool stepped = world.tiles.cache().source().detail == Detail::stepped;
        const double growth =
            stepped ? HUGE_VAL : 1 + std::min(march_pixels * sights.rays.back().spread, 1.0);
        for (double start_m = beam.next_contact_m(0); std::isfinite(start_m);) {
            const double end_m = start_m * growth;
            rays.resize(pending.size());
            for (std::size_t i = 0; i < pending.size(); ++i) {
                rays[i] = sights.rays[pending[i]];
                rays[i].start_m = static_cast<float>(start_m);
                rays[i].end_m = static_cast<float>(end_m);
            }
            distances_m.resize(rays.size());
            march(world.tiles, world.anchor, Query::distance, never, rays, distances_m);
            for (std::size_t i = 0; i < pending.size(); ++i) sights.grounds_m[pending[i]] = distances_m[i];
            std::erase_if(pending, [&](std::size_t ray) { return sights.grounds_m[ray] != never; });
            if (pending.empty() || stepped) return;
            start_m = beam.next_contact_after_m(end_m);
        }
    }
};

}  // namespace

std::optional<PixelRays> PixelRays::of_any_lens(const Camera& camera, Detail detail, ivec2 pixel) {
    const std::optional<dvec3> direction = camera.lens.ray(pixel);
    if (!direction) return {};
    const PixelSides sides = camera.lens.sides(*direction);
    return PixelRays(camera.axes * *direction, sides.angle(), detail,
                     {camera.axes * sides.across, camera.axes * sides.down});
}

void look(World& world, const Camera& camera, double clearance_m, const Window& pixels, bool skip_sky,
          const std::function<void(Sights&)>& visit) {
    const CentralRays central(camera, world.tiles.cache().source().detail, pixels);
    const std::optional<Cone> cone = central.cone_round(pixels);
    if (!cone) return;

    // The beam round all the pixels lies within ever wider ones.
    const Cone& own = *cone;
    const int doublings = std::max(std::ilogb(widest_spread / own.spread), 0);
    const dvec3 middle =
        camera.lens.direction(dvec2(pixels.x, pixels.y) + dvec2(pixels.width - 1, pixels.height - 1) / 2.0);
    const double pixel_angle = camera.lens.pixel_angle(middle);
    std::deque<Beam> beams;
    beams.emplace_back(world.tiles, world.anchor, Cone{own.axis, std::ldexp(own.spread, doublings)},
                       clearance_m, pixel_angle);
    for (int i = doublings - 1; i >= 0; --i)
        beams.emplace_back(beams.back(), Cone{own.axis, std::ldexp(own.spread, i)});
    Looker{world, central, skip_sky, visit}.divide(beams.back(), pixels);
}

}  // namespace moonsite
