// The CPU's own account of what a pixel should show, in double precision and with none of the shader's
// tables.
#pragma once

#include <mutex>

#include "moonsite/photometry/hapke.h"
#include "moonsite/site/site.h"
#include "moonsite/verify/pictures/frame.h"

namespace moonsite {

/// The ground that a pixel's ray meets.
struct Truth {
    dvec3 point;
    dvec3 normal;
    dvec3 view;  ///< Toward the eye.
    std::size_t level;
    double albedo;
    Hapke material;
    double footprint_m;
};

/// Any thread may ask. The site and atlas must outlive it.
class Oracle {
public:
    Oracle(const Site& site, const Atlas& atlas);

    /// Hardware is not seen. Rays are remembered, since most pictures share a camera with another.
    std::optional<Truth> truth(const DrawnFrame& shot, int x, int y) const;

    /// Whether no ground lies within `range_m` toward a light.
    bool sees(const Truth& truth, const dvec3& light, double range_m = HUGE_VAL) const;

    /// Whether a ray from the point passes near enough to hardware to be shadowed by it.
    bool may_meet_prop(const Truth& truth, const dvec3& direction) const;

    /// Radiance for unit irradiance: straight from a light, and from a distant one by way of the ground.
    static double direct(const Truth& truth, const dvec3& light);
    double bounced(const Truth& truth, const dvec3& light) const;

    /// Irradiances, relative to the Sun's at 1 AU. Eclipses are left out.
    double sunlight(const DrawnFrame& shot) const;
    double earthlight(const DrawnFrame& shot) const;
    double lamplight_on(const DrawnFrame& shot, const Truth& truth) const;
    dvec3 to_lamp(const DrawnFrame& shot, const Truth& truth) const;

private:
    struct LevelPoint {
        std::size_t level;
        double height_m;
    };

    std::optional<Truth> trace(const dvec3& eye, const dvec3& ray, double pixel_angle) const;

    /// The finest level at a position whose next is coarser than `footprint_m`.
    std::optional<LevelPoint> level_at(dvec2 map, double footprint_m) const;
    HeightField ground(const std::function<double(dvec2)>& footprint_m, double step_scale) const;
    double soil_albedo(std::size_t level, dvec2 map) const;

    const Site& site_;
    const Atlas& atlas_;
    const LightConfig& light_;
    Terrain terrain_;
    SiteFrame frame_;
    Hapke soil_;
    double diffuse_albedo_;
    std::vector<double> roughness_;

    mutable std::mutex albedo_mutex_;
    mutable std::map<std::array<int, 3>, Raster<float>> albedo_tiles_;
    mutable std::mutex rays_mutex_;
    mutable std::map<std::array<double, 7>, std::optional<Truth>> rays_;
};

}  // namespace moonsite
