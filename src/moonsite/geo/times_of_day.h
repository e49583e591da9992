// When the views take place.
#pragma once

#include "moonsite/geo/sky.h"
#include "moonsite/geo/skyline.h"

namespace moonsite {

struct Moment {
    Instant time = 0;
    std::string caveat{};  ///< Set where the wanted light never happens, and this is the nearest.
};

struct TimesOfDay {
    Moment morning;  ///< The Sun rising through 12 degrees, clear of the skyline.
    Moment noon;
    Moment evening;
    Moment night;  ///< The Sun hidden, under as much earthshine as there is.

    /// One of those by name, or a UTC time. Throws InputError for anything else.
    Moment named(std::string_view name) const;
};

/// Whether `name` is one of those four, and so depends on the skyline.
bool is_time_of_day(std::string_view name);

/// Near `date`, or if need be within the year round it. None is in an eclipse.
TimesOfDay times_of_day(const SiteFrame& frame, const Skyline& skyline, Instant date);

}  // namespace moonsite
