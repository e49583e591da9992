// An installed site, a renderer, and the CPU's own account of what each pixel should show.
#pragma once

#include <mutex>

#include "moonsite/photometry/hapke.h"
#include "moonsite/render/viewer.h"
#include "support/support.h"

namespace moonsite::testing {

/// A picture and where it was taken from. Vectors are in site axes.
struct Shot {
    SceneState scene;
    Picture picture;
    dmat3 to_site;
    dvec3 eye;
    dvec3 sun;
    dvec3 earth;

    dvec3 ray(int x, int y) const { return to_site * picture.ray(x, y); }
    dvec3 point(int x, int y) const { return eye + to_site * picture.position(x, y); }
    dvec3 normal(int x, int y) const { return to_site * picture.normal(x, y); }
    double green(int x, int y) const { return picture.radiance(x, y).g; }
};

/// What a pixel's ray meets, by the CPU ray caster.
struct Truth {
    dvec3 point;
    dvec3 normal;
    std::size_t level;
    double albedo;
    Hapke material;
    double footprint_m;
};

class Stage {
public:
    /// "mare", "ct18b1" or "nac". The last needs the reference data.
    Stage(const std::string& kind, const std::vector<std::string>& settings = {});

    Shot shoot(const SceneState& scene);
    Shot shoot(const std::string& view) { return shoot(viewer.scene(view)); }

    std::optional<Truth> truth(const Shot& shot, int x, int y) const;
    bool sees(const Truth& truth, const dvec3& light) const;

    /// The site's soil, with the roughness that is left to it in a level.
    Hapke soil(std::size_t level) const;

    Scratch scratch;
    Site site;
    Atlas atlas;
    Terrain terrain;
    SiteFrame frame;
    std::vector<double> roughness;
    std::string installed;
    Viewer viewer;
    Renderer renderer{{.size = {640, 360}}};

private:
    /// The finest level at a position whose next is coarser than `footprint_m`.
    std::optional<std::size_t> level_at(dvec2 map, double footprint_m) const;
    double soil_albedo(std::size_t level, dvec2 map) const;
    HeightField ground(const std::function<double(dvec2)>& footprint_m) const;

    mutable std::mutex mutex_;
    mutable std::map<std::array<int, 3>, Raster<float>> albedo_tiles_;
};

/// The share of a lattice of pixels, among those that `judge` does not leave out, that it passes.
double share_passing(const Picture& picture, int spacing,
                     const std::function<std::optional<bool>(int, int)>& judge, int fewest = 300);

inline bool within(double value, double expected, double share) {
    return std::abs(value - expected) <= share * expected;
}

}  // namespace moonsite::testing
