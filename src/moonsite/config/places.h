// Places by name, and the soil of any place.
#pragma once

#include <string>
#include <vector>

#include "moonsite/geo/frame.h"

namespace moonsite {

struct NamedPlace {
    std::vector<std::string> names;  ///< The usual one first.
    std::string kind;
    Place place;
    std::string soil;  ///< A preset; empty where the map of maria decides.
    std::string source;
    double diameter_m;  ///< Of a crater; otherwise 0.
    double rays_m;      ///< How far its longest ray reaches.
};

const std::vector<NamedPlace>& named_places();

/// Coordinates as `parse_place` reads them, or a name in any case and with any punctuation. Throws
/// InputError, suggesting the nearest name.
Place find_place(std::string_view text);

/// Whether a square degree is mare. Columns run east from 180 degrees west, and rows north from the south
/// pole.
bool is_mapped_as_mare(int column, int row);

/// The preset for the ground at a place: "mare", "highland", or near either pole "south_pole".
std::string soil_of(Place place);

/// Every named place, for the user.
std::string places_text();

}  // namespace moonsite
