// A flight as OpenSpace plays it.
#pragma once

#include "moonsite/scene/flights.h"

namespace moonsite {

/// Just ahead of a flight's last pose, in Cartesian site metres. The camera is left anchored there.
dvec3 flight_anchor(const Flight& flight);

/// A session recording in version 02.00, which both releases read. `anchor` names a node at `flight_anchor`
/// with the site's axes, and `opening` is one line of Lua that runs first.
std::string recording_of(const Flight& flight, std::string_view anchor, std::string_view opening);

}  // namespace moonsite
