#include "moonsite/gpu/rock_tables.h"

#include <bit>
#include <glm/matrix.hpp>

namespace moonsite {

RockEntries rock_entries(const SolidRock& solid, const SiteFrame& frame) {
    // Over one rock, the map is a linear image of the site's axes.
    const auto cartesian = [&](const dvec3& offset) {
        const dvec3 place = solid.centre + offset;
        return frame.cartesian(place, place.z - frame.origin_height_m());
    };
    const dvec3 centre = cartesian({0, 0, 0});
    const dmat3 from_map(cartesian({1, 0, 0}) - centre, cartesian({0, 1, 0}) - centre,
                         cartesian({0, 0, 1}) - centre);
    const double diameter_m = solid.rock.diameter_m;
    const dmat3 to_shape = dmat3(solid.to_shape) * glm::inverse(from_map) * diameter_m;

    const auto real = [](double value) { return std::bit_cast<std::uint32_t>(static_cast<float>(value)); };
    const auto pair = [](double first, double second) {
        const auto fixed_point = [](double value) {
            return static_cast<std::uint32_t>(std::clamp(round_int(value * 512), -32768, 32767) + 32768);
        };
        return fixed_point(first) << 16U | fixed_point(second);
    };
    return {real(centre.x),
            real(centre.y),
            real(centre.z),
            real(diameter_m),
            pair(to_shape[0].x, to_shape[0].y),
            pair(to_shape[0].z, to_shape[1].x),
            pair(to_shape[1].y, to_shape[1].z),
            pair(to_shape[2].x, to_shape[2].y),
            pair(to_shape[2].z, solid.foot),
            pair(solid.albedo, solid.rock.height_m / diameter_m),
            static_cast<std::uint32_t>(solid.shape_number * 256 + solid.texture_variant())};
}

}  // namespace moonsite
