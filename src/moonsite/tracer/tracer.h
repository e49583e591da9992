// The CPU renderer. It draws the terrain function itself, at about a texel a pixel wherever the camera is.
#pragma once

#include "moonsite/scene/scene.h"
#include "moonsite/tracer/frame.h"
#include "moonsite/tracer/hardware.h"

namespace moonsite {

struct Quality {
    int samples = 8;  ///< Rays spread over each pixel; a single one is at its centre.
    int bounces = 1;
};

/// Any thread may call any member. A frame depends on its scene and quality alone, not on earlier frames or
/// on the number of threads.
class Tracer {
public:
    /// The size and lens of the `usual` camera set how much ground is kept between them.
    Tracer(Config config, GroundSource ground, std::vector<Prop> props, const Camera& usual = {});

    /// The modes that show false colours are drawn as `Mode::full`.
    Frame render(const Scene& scene, const Quality& quality) const {
        return render(scene, quality, 0, scene.camera.size.y);
    }

    /// The rows from `first_row` up to `end_row`, in memory proportional to them.
    Frame render(const Scene& scene, const Quality& quality, int first_row, int end_row) const;

    /// The ground that a frame found `distance_m` along a pixel's central ray.
    SurfacePoint ground_in(const Camera& camera, ivec2 pixel, float distance_m) const;

    /// The radiance that the scene's brightest light would give level soil, for a meter that has nothing to
    /// read.
    double expected_radiance(const Scene& scene) const;

    const Config& config() const { return config_; }
    const TileCache& tiles() const { return tiles_; }
    const Hardware& hardware() const { return hardware_; }

private:
    Config config_;
    TileCache tiles_;
    Hardware hardware_;
};

}  // namespace moonsite
