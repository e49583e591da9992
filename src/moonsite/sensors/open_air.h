// Whether a sensor stands clear of the ground and the props.
#pragma once

#include "moonsite/scene/poses.h"
#include "moonsite/tracer/tracer.h"

namespace moonsite {

/// The ground as the tracer has it, which must outlive the result.
GroundHeight ground_of(const Tracer& tracer);

/// What the eye is inside, such as "inside the prop 'lander'"; empty if it is in the open.
std::string obstruction(const SiteFrame& frame, const Tracer& tracer, const GroundHeight& ground,
                        const dvec3& eye);

}  // namespace moonsite
