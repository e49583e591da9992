#include "moonsite/openspace/recording.h"

#include <fmt/format.h>

#include <glm/gtc/quaternion.hpp>
#include <utility>

namespace moonsite {

dvec3 flight_anchor(const Flight& flight) {
    const Camera& last = flight.poses.back().camera;
    return last.eye + last.axes[2] * std::max(2.0, flight.poses.back().height_m / 2);
}

std::string recording_of(const Flight& flight, std::string_view anchor, std::string_view opening) {
    // 0.22.0 scales view space so that the nearest ground seems this far away.
    constexpr double focus_depth = 40;
    const dvec3 origin = flight_anchor(flight);
    std::string text = "OpenSpace_record/playback02.00A\n";
    const auto row = [&](std::string_view kind, const FlightPose& pose, std::string_view rest) {
        fmt::format_to(std::back_inserter(text), "{} {:.5f} {:.3f} {}\n", kind, pose.seconds, pose.time,
                       rest);
    };
    row("script", flight.poses.front(), fmt::format("1 {}", opening));
    std::optional<Instant> clock;
    for (const FlightPose& pose : flight.poses) {
        // Only the first camera row sets the clock.
        if (std::exchange(clock, pose.time) != pose.time)
            row("script", pose, fmt::format("1 openspace.time.setTime({:.3f})", pose.time));
        const dvec3 p = pose.camera.eye - origin;
        const dmat3& axes = pose.camera.axes;
        const glm::dquat q = glm::quat_cast(dmat3(axes[0], -axes[1], -axes[2]));
        row("camera", pose,
            fmt::format("{:.5f} {:.5f} {:.5f} {:.8f} {:.8f} {:.8f} {:.8f} {:.6g} F {}", p.x, p.y, p.z, q.x,
                        q.y, q.z, q.w, focus_depth / pose.height_m, anchor));
    }
    return text;
}

}  // namespace moonsite
