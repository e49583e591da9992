#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace moonsite {

/// Seconds of Terrestrial Time past J2000. TDB, which OpenSpace counts in, differs by under 2 ms.
using Instant = double;

inline constexpr double seconds_per_day = 86400;

/// From 1900 to 2099: "2026-10-17T12:00:16Z", "20261017T120016Z", "2026-290T12:00", "2026/10/17 12:00",
/// "17 October 2026 12:00:16.5 UTC", "Oct 17, 2026 3:00 pm", a date alone, or a time with an offset such as
/// "+02:00". Throws InputError for anything else, as for 01/02/2026.
Instant parse_utc(std::string_view text);

/// "2026-10-17T12:00:16", to the nearest second, or with up to six `decimals` of one.
std::string format_utc(Instant time, int decimals = 0);

/// From `start` up to `end`. Throws InputError if that is none, or over a million.
std::vector<Instant> steps_between(Instant start, Instant end, double step_s);

/// The times of "START/END/STEP", with a step such as 30m, 6h or 1d; an hour if it is left out. Empty if
/// `text` is not a range.
std::vector<Instant> parse_time_range(std::string_view text);

}  // namespace moonsite
