#include "moonsite/sensors/open_air.h"

#include <fmt/format.h>

namespace moonsite {

GroundHeight ground_of(const Tracer& tracer) {
    return [&tracer](dvec2 map, double detail_m) {
        return tracer.tiles().height_m(map, static_cast<float>(detail_m));
    };
}

std::string obstruction(const SiteFrame& frame, const Tracer& tracer, const GroundHeight& ground,
                        const dvec3& eye) {
    if (const Prop* prop = tracer.hardware().enclosing(frame, eye))
        return fmt::format("inside the prop '{}'", prop->name);
    // Look ever more finely at the ground, for as long as the eye is too near it to be sure.
    const dvec3 place = frame.map_and_height(eye);
    double above_m = 0;
    for (double detail_m = 256; detail_m > 0.002; detail_m /= 4) {
        above_m = frame.origin_height_m() + place.z - ground(place, detail_m);
        if (std::abs(above_m) > 8 * detail_m) break;
    }
    return above_m < 0 ? fmt::format("{:.3f} m inside the ground", -above_m) : "";
}

}  // namespace moonsite
