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

Cone cone_round(const Camera& camera, const Window& pixels) {
    const dvec2 first(pixels.x, pixels.y);
    const dvec2 last(pixels.x_end() - 1, pixels.y_end() - 1);
    const dvec3 axis = camera.lens.direction((first + last) / 2.0);
    double spread = camera.lens.pixel_angle(axis);
    for (const dvec2 corner : {first, last, dvec2(first.x, last.y), dvec2(last.x, first.y)})
        spread = std::max(spread, glm::distance(camera.lens.direction(corner), axis));
    return {camera.axes * axis, std::max(spread, 1e-5)};
}

struct Looker {
    World& world;
    const Camera& camera;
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
            Beam narrower(beam, cone_round(camera, part));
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
        const Detail detail = world.tiles.cache().source().detail;
        const std::size_t first = sights.rays.size();
        pending.resize(static_cast<std::size_t>(pixels.width) * pixels.height);
        std::iota(pending.begin(), pending.end(), first);
        sights.pixels.resize(first + pending.size());
        sights.rays.resize(first + pending.size());
        for_each_texel(pixels, [&, own = camera, next = first](int x, int y) mutable {
            sights.pixels[next] = {x, y};
            sights.rays[next++] = PixelRays(own, detail, {x, y}).centre();
        });
        sights.grounds_m.resize(sights.rays.size(), never);

        const double growth = 1 + std::min(march_pixels * sights.rays.back().spread, 1.0);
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
            if (pending.empty()) return;
            start_m = beam.next_contact_after_m(end_m);
        }
    }
};

}  // namespace

void look(World& world, const Camera& camera, double clearance_m, const Window& pixels, bool skip_sky,
          const std::function<void(Sights&)>& visit) {
    // The beam round all the pixels lies within ever wider ones.
    const Cone own = cone_round(camera, pixels);
    const int doublings = std::max(std::ilogb(widest_spread / own.spread), 0);
    std::deque<Beam> beams;
    beams.emplace_back(world.tiles, world.anchor, Cone{own.axis, std::ldexp(own.spread, doublings)},
                       clearance_m, camera.lens.pixel_angle(own.axis * camera.axes));
    for (int i = doublings - 1; i >= 0; --i)
        beams.emplace_back(beams.back(), Cone{own.axis, std::ldexp(own.spread, i)});
    Looker{world, camera, skip_sky, visit}.divide(beams.back(), pixels);
}

}  // namespace moonsite
