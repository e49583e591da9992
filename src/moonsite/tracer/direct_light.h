// The Sun, the Earth and the lamps on a batch of points, each with its shadow.
#pragma once

#include "moonsite/tracer/materials.h"
#include "moonsite/tracer/world.h"

namespace moonsite {

/// What is known of the ground's shadows at a point: a bit for each of the first 16 lights, of which the Sun
/// is the lowest. Where all the pixels round a sample agree, it needs no shadow ray of its own.
struct KnownShadows {
    std::uint16_t clear = 0;
    std::uint16_t hidden = 0;

    KnownShadows agreed_with(const KnownShadows& other) const {
        return {static_cast<std::uint16_t>(clear & other.clear),
                static_cast<std::uint16_t>(hidden & other.hidden)};
    }
};

/// Points to be lit, and what comes of it.
struct PointBatch {
    std::vector<SurfacePoint> points;
    std::vector<KnownShadows> shadows;  ///< What was known, and then what was found.
    std::vector<vec3> radiances;
    std::vector<float> sunlit;  ///< The part of the Sun's disk that each point sees.
};

/// How carefully a batch is lit.
struct Care {
    int disk_samples;        ///< Rays to each light's disk, for the shadows of props.
    double least_roughness;  ///< Of hardware, whose glints would be specks of noise in bounced light.
};

/// For one thread. The references must outlive it.
class DirectLight {
public:
    DirectLight(World& world, Materials& materials, const Scene& scene, const LightConfig& config);

    /// Fills in the batch's results.
    void illuminate(PointBatch& batch, const Care& care);

    /// Whether a point of a batch that has been lit has the scene's strongest light, beside which bounced
    /// light is faint.
    bool is_well_lit(const PointBatch& batch, std::size_t i) const;

private:
    /// A light as one point sees it.
    struct Source {
        vec3 direction;
        float irradiance;
        float radius;  ///< Of its disk, in radians.
        float distance_m;
        float uncovered = 1;  ///< The part that no eclipse hides, which `irradiance` leaves out.
    };

    template <class SourceAt>
    void add_light(int light, PointBatch& batch, const Care& care, SourceAt source_at);

    /// Makes the shadow ray. Results are written in place, since copying them just after would stall the
    /// processor.
    void aim(const SurfacePoint& point, const Source& source, Ray& ray) const;
    float clear_of_hardware(const SurfacePoint& point, const Source& source, int samples,
                            std::size_t first_sample) const;

    World* world_;
    Materials* materials_;
    const Scene* scene_;
    double earthlight_;
    bool eclipse_is_near_;
    std::vector<std::size_t> facing_;  ///< The points that face the light.
    std::vector<Source> sources_;      ///< For each point.
    std::vector<Ray> rays_;
    std::vector<float> lifts_;
    std::vector<Arrival> arrivals_;
};

/// Relative to the Sun's at 1 AU, with no eclipse.
double sunlight(const Scene& scene);
double earthlight(const Scene& scene, const LightConfig& config);

}  // namespace moonsite
