#pragma once

#include "moonsite/scene/scene.h"

namespace moonsite {

/// The Sun's even disk, and the Earth as a Lambert sphere in front of it. Stars are too faint for any
/// exposure that shows the ground.
class SkyDisks {
public:
    SkyDisks(const Scene& scene, const LightConfig& config);

    /// Whether either may be within `angle` of a direction.
    bool is_near(const dvec3& direction, double angle) const {
        return angle_between(direction, sun_.direction) < angle + sun_.radius ||
               angle_between(direction, earth_.direction) < angle + earth_.radius;
    }

    /// The mean over a pixel of that width, in radians. A disk smaller than a pixel keeps its total light.
    double radiance(const dvec3& direction, double pixel_angle) const;

private:
    struct Disk {
        dvec3 direction;
        double radius;

        double part_of_pixel(const dvec3& ray, double pixel_angle) const;
    };

    Disk sun_;
    Disk earth_;
    double sun_radiance_;
    double earth_radiance_;  ///< Where the Sun is overhead.
    bool eclipses_;
};

}  // namespace moonsite
