// The rocks and craters that a frame shows, with their outlines in the image.
#pragma once

#include "moonsite/core/json.h"
#include "moonsite/scene/poses.h"
#include "moonsite/sensors/labels.h"

namespace moonsite {

/// As the catalogues write it.
std::string rock_name(std::uint64_t id);

/// It is shown a frame's rows from the top, in as many bands as is convenient. The references must outlive
/// it.
class FeaturesInView {
public:
    /// Smaller craters are left out.
    static constexpr double least_crater_px = 8;

    FeaturesInView(const Terrain& terrain, const GroundHeight& ground, const Camera& camera)
        : terrain_(&terrain), ground_(&ground), camera_(camera) {}

    void add(const Raster<PixelTruth>& truth, const Raster<std::uint64_t>& rock_ids);

    /// docs/cameras.md describes it.
    Json json() const;

private:
    /// The columns that a rock spans in one row.
    struct Run {
        int y;
        int first;
        int last;
    };

    struct SeenRock {
        dvec2 somewhere;  ///< On it, on the map.
        double texel_m;
        int pixels = 0;
        std::vector<Run> runs{};
    };

    struct SeenCrater {
        Crater crater;
        std::vector<dvec3> rim;  ///< In the camera's axes; only the points that its lens sees.
        int visible_points = 0;
    };

    void add_rocks(const Raster<PixelTruth>& truth, const Raster<std::uint64_t>& rock_ids);
    void add_craters(const Raster<PixelTruth>& truth);
    std::vector<dvec3> rim_of(const Crater& crater) const;
    Json rock_json(std::uint64_t id, const SeenRock& seen) const;

    const Terrain* terrain_;
    const GroundHeight* ground_;
    Camera camera_;
    std::map<std::uint64_t, SeenRock> rocks_;
    std::map<std::uint64_t, SeenCrater> craters_;
};

}  // namespace moonsite
