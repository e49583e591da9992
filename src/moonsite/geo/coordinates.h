// Latitudes and longitudes as people write them.
#pragma once

#include <optional>
#include <string_view>

#include "moonsite/geo/frame.h"

namespace moonsite {

enum class Coordinate : std::uint8_t { latitude, longitude };

/// Degrees north or east, from "-8.97", "8.97°S", "S 8.97", "8°58'12"S", "8 58 12 S" or "-8:58:12". Nothing
/// for anything else, such as a letter of the other coordinate. The range is not checked.
std::optional<double> parse_coordinate(std::string_view text, Coordinate coordinate);

/// Two coordinates, parted by a comma, a semicolon or a space. Latitude is first unless letters say
/// otherwise. Nothing if the text is not that, or could be read as two places.
std::optional<Place> parse_place(std::string_view text);

/// Whether a map's body is the Moon, by any of the radii that it has been given.
inline bool is_moon_radius(double radius_m) {
    return std::abs(radius_m - moon_radius_m) <= 5000;
}

/// Along the sphere.
double distance_m(Place from, Place to);

}  // namespace moonsite
