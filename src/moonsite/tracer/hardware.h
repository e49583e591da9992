// The props, each in an Embree scene of its own axes, where single precision is ample.
#pragma once

#include "moonsite/props/prop.h"
#include "moonsite/tracer/surface.h"

struct RTCSceneTy;

namespace moonsite {

/// Any thread may ask.
class Hardware {
public:
    /// Throws MachineError if Embree fails.
    explicit Hardware(std::vector<Prop> props);

    bool empty() const { return bodies_.empty(); }

    /// Whether a ray, thickened by `spread` times its length, passes close enough to a prop to be worth
    /// tracing.
    bool is_near(const Anchor& anchor, const Ray& ray, float spread = 0) const;

    /// Whether either point is within a few of a prop's sizes, where it may send much of the light.
    bool is_beside(const Anchor& anchor, const vec3& one, const vec3& other) const;

    /// The first prop before `ray.end_m`, from either side.
    std::optional<SurfacePoint> first_hit(const Anchor& anchor, const Ray& ray) const;

    bool blocks(const Anchor& anchor, const Ray& ray) const;

    /// The prop that closes in a point on every side, if one does.
    const Prop* enclosing(const SiteFrame& frame, const dvec3& point) const;

private:
    struct Body {
        Prop prop;
        std::shared_ptr<RTCSceneTy> scene;
        dvec3 centre;  ///< Of a sphere round it, in Cartesian site metres.
        double radius_m;
    };

    std::vector<Body> bodies_;
};

}  // namespace moonsite
