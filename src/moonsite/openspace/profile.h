// Profiles, in version 1.4, which both releases read.
#pragma once

#include "moonsite/openspace/bundle.h"
#include "moonsite/scene/views.h"

namespace moonsite {

/// Opens on the first view, with a key for each and a dashboard.
std::string tour_profile(const BundleNames& names, const Tour& tour);

/// For an audience: it waits at the start of the first flight, with a presenter's keys, and nothing on screen
/// but the Moon and its sky.
std::string show_profile(const BundleNames& names, const Tour& tour, std::span<const FlightConfig> flights);

/// Takes a screenshot of each view and quits.
std::string self_test_profile(const BundleNames& names, const Tour& tour);

}  // namespace moonsite
