// How far real DEMs reach round a place, and whether that is enough to call its horizon real.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <optional>

#include "moonsite/terrain/stored_dem.h"

namespace moonsite {

/// Ground this far off can hide the Sun: a peak 10 km high sinks below a level horizon at 186 km, and a hill
/// looks further.
inline constexpr double horizon_reach_m = 250e3;

/// A ring in which, in every direction, a DEM resolves `resolution_m` or finer.
struct MeasuredZone {
    double from_m;
    double to_m;
    double resolution_m;
};

struct MeasuredGround {
    /// Outward, up to `horizon_reach_m`. Whatever no zone holds is statistical, at least in part.
    std::vector<MeasuredZone> zones{};
    bool is_polar = false;  ///< The Sun stays low all year.
};

/// Distances are from the edge of `area`, and 0 stands for all of its inside. They are right to about 3 %.
MeasuredGround measured_ground(std::span<const StoredDem> dems, const Bounds& area = {});

/// "measured at 10 m out to 970 m and at 7.6 km out to 250 km", or "all statistical".
std::string describe(const MeasuredGround& ground);

/// A list of zones, for sidecars.
nlohmann::json zones_json(const MeasuredGround& ground);

/// Where the ground first becomes too coarse, or ends.
struct Shortfall {
    double distance_m;
    double needed_m;  ///< The resolution that would do there.
};

/// Nothing if the horizon is measured, for pixels of that size.
std::optional<Shortfall> horizon_shortfall(const MeasuredGround& ground, double pixel_m = 0);

/// The least pixel for which it is, if there is one.
std::optional<double> pixel_for_measured_horizon(const MeasuredGround& ground);

enum class Horizon : std::uint8_t {
    measured,     ///< By DEMs that are fine enough, all the way out.
    statistical,  ///< Another seed would give another.
};

Horizon horizon_of(const MeasuredGround& ground, double pixel_m = 0);
const char* name_of(Horizon horizon);

}  // namespace moonsite
