// How a site is shown: its tone curve, views and flights.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "moonsite/core/math.h"

namespace moonsite {

/// From exposed radiance to a display.
enum class Tone : std::uint8_t {
    srgb,       ///< Through a shoulder, and encoded for a display.
    openspace,  ///< OpenSpace's default curve.
};

enum class ViewStyle : std::uint8_t {
    fitted,     ///< Aimed to suit the ground, with an exposure that follows the light.
    reference,  ///< Level, with the reference scene's fixed exposures.
};

struct ShowConfig {
    Tone tone{};
    ViewStyle views{};
    double stock_moon_brightness{};
};

// Below, a list holds one value at most, and is empty if none was given.

struct ViewConfig {
    std::string title;
    std::string time;
    double azimuth_deg{};
    double elevation_deg{};
    std::vector<double> exposure;
    double mode{};
    bool lamp{};
};

/// What a waypoint's azimuth is measured from.
enum class Facing : std::uint8_t { as_before, north, sun, earth };

/// What a waypoint does not give is as at the one before.
struct WaypointConfig {
    double seconds{};  ///< Since the one before.
    std::vector<dvec2> position_m{};
    std::string place{};
    std::vector<double> height_m{};
    Facing facing{};
    std::vector<double> azimuth_deg{};
    std::vector<double> elevation_deg{};
    std::vector<dvec2> look_at_m{};
    std::string time{};
    double hours{};  ///< After `time`, or after the time of the one before.
};

struct FlightConfig {
    std::string name{};
    std::string title{};
    std::vector<WaypointConfig> waypoints{};
    std::vector<double> exposure{};
    bool lamp{};
};

}  // namespace moonsite
