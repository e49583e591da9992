// Flights: from a few waypoints to a smooth path of poses that stays clear of the ground.
#pragma once

#include <span>

#include "moonsite/scene/poses.h"
#include "moonsite/scene/views.h"

namespace moonsite {

struct FlightPose {
    double seconds;   ///< Since the flight began.
    Camera camera;    ///< With OpenSpace's lens.
    double height_m;  ///< Above the ground, roughly.
    Instant time;
};

struct Flight {
    static constexpr int poses_per_second = 60;

    FlightConfig config;
    std::vector<FlightPose> poses;
};

/// The descent, the look round and the sunset, each starting where the last ends, and then the user's own.
std::vector<FlightConfig> flights_of(const Site& site, const Tour& tour);

/// In any letter case. Throws InputError if there is no such flight.
const FlightConfig& flight_named(std::span<const FlightConfig> flights, std::string_view name);

/// The camera keeps at least half its planned height above the atlas's ground and the props, by rising early
/// and gently where it must.
Flight fly(const FlightConfig& config, const Site& site, const Atlas& atlas, const Tour& tour);

/// What a flight shows at one of its poses, with its lamp and its exposure.
Scene flight_scene(const Flight& flight, const FlightPose& pose, const Site& site, const Tour& tour);

/// A flight at 30 frames a second, for the renderers, with its own exposure or with none.
Poses frames_of(const Flight& flight, const Site& site, const Tour& tour, bool exposed);

}  // namespace moonsite
