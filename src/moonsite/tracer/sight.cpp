#include "moonsite/tracer/sight.h"

#include <deque>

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

class Looker {
public:
    Looker(World& world, const Camera& camera, Raster<Sight>& sights) : world_(&world), camera_(&camera), sights_(&sights) {}

    void divide(Beam& beam, const Window& pixels) {
        if (std::isinf(beam.next_contact_m(0))) return;
        int side = leaf_side;
        while (2 * side < std::max(pixels.width, pixels.height)) side *= 2;
        for (const Window& part : pixels.split(side)) {
            const Cone cone = cone_round(*camera_, part);
            Beam narrower(beam, cone);
            side == leaf_side ? march_block(narrower, part) : divide(narrower, part);
        }
    }

private:
    void march_block(Beam& beam, const Window& pixels) {
        pending_.clear();
        for_each_texel(pixels, [&](int x, int y) { pending_.push_back(&sights_->at(x, y)); });
        const double growth = 1 + std::min(march_pixels * pending_[0]->ray.spread, 1.0);
        for (double start_m = beam.next_contact_m(0); std::isfinite(start_m);) {
            const double end_m = start_m * growth;
            rays_.clear();
            for (const Sight* sight : pending_) {
                Ray& ray = rays_.emplace_back(sight->ray);
                ray.start_m = static_cast<float>(start_m);
                ray.end_m = static_cast<float>(end_m);
            }
            distances_m_.resize(rays_.size());
            march(world_->tiles, world_->anchor, Query::distance, never, rays_, distances_m_);
            for (std::size_t i = 0; i < pending_.size(); ++i) pending_[i]->ground_m = distances_m_[i];
            std::erase_if(pending_, [](const Sight* sight) { return sight->ground_m != never; });
            if (pending_.empty()) return;
            start_m = beam.next_contact_after_m(end_m);
        }
    }

    World* world_;
    const Camera* camera_;
    Raster<Sight>* sights_;
    std::vector<Sight*> pending_;
    std::vector<Ray> rays_;
    std::vector<float> distances_m_;
};

}  // namespace

Ray camera_ray(const Camera& camera, Detail detail, dvec2 pixel) {
    // The shaders drop a level once the next one's texel is three quarters of a pixel.
    const double pixels_wide = detail == Detail::blended ? 1 : 0.75;
    constexpr double least_spread = 1e-6;  // Single precision resolves no finer ground.
    const dvec3 direction = camera.lens.direction(pixel);
    return {.origin = vec3(0),
            .direction = camera.axes * direction,
            .spread = static_cast<float>(std::max(pixels_wide * camera.lens.pixel_angle(direction), least_spread))};
}

Raster<Sight> look(World& world, const Camera& camera, double clearance_m, const Window& pixels) {
    Raster<Sight> sights(pixels);
    const Detail detail = world.tiles.cache().source().detail;
    for_each_texel(pixels, [&](int x, int y) { sights.at(x, y) = {camera_ray(camera, detail, {x, y}), never}; });

    // The block's beam lies within ever wider ones.
    const Cone own = cone_round(camera, pixels);
    const int doublings = std::max(std::ilogb(widest_spread / own.spread), 0);
    std::deque<Beam> beams;
    beams.emplace_back(world.tiles, world.anchor, Cone{own.axis, std::ldexp(own.spread, doublings)}, clearance_m,
                       sights.at(pixels.x, pixels.y).ray.spread);
    for (int i = doublings - 1; i >= 0; --i) beams.emplace_back(beams.back(), Cone{own.axis, std::ldexp(own.spread, i)});
    Looker(world, camera, sights).divide(beams.back(), pixels);
    return sights;
}

}  // namespace moonsite
