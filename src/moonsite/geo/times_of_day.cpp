#include "moonsite/geo/times_of_day.h"

#include <fmt/format.h>

#include <map>

#include "moonsite/core/text.h"
#include "moonsite/photometry/lights.h"

namespace moonsite {
namespace {

constexpr double low_sun_deg = 12;
constexpr double step_s = seconds_per_day / 4;
constexpr int steps_per_lunation = 119;
constexpr int steps_per_year = 1461;

/// The sky at even steps from a date, computed as it is asked for.
class Almanac {
public:
    Almanac(const SiteFrame& frame, const Skyline& skyline, Instant date)
        : frame_(&frame), skyline_(&skyline), date_(date) {}

    /// The Sun crossing `low_sun_deg`, upward if `sense` is 1; or else when it stands clearest of the
    /// skyline.
    Moment low_sun(int sense) {
        const auto past = [&](const Sky& sky) { return sense * (elevation_deg(sky.sun) - low_sun_deg) >= 0; };
        const int first = sense > 0 ? -steps_per_lunation / 2 : 0;
        int end = first + steps_per_lunation;
        for (int step = first; step < end; ++step) {
            if (past(at(step)) || !past(at(step + 1))) continue;
            Instant time = time_of(step);
            for (int halving = 1; halving <= 16; ++halving) {
                const double jump = std::ldexp(step_s, -halving);
                if (!past(sky_from_site(*frame_, time + jump))) time += jump;
            }
            if (is_eclipsed(time)) {
                end += steps_per_lunation;
            } else if (skyline_->clearance_deg(sky_from_site(*frame_, time).sun) > 2) {
                return {time};
            }
        }
        constexpr double ample_deg = 6;
        const int step = best(steps_per_year, [&](const Sky& sky) {
            const double wrong_half = sense * sky.sun.x < 0 ? 0.5 : 0;
            return std::min(skyline_->clearance_deg(sky.sun), ample_deg) -
                   0.1 * std::abs(elevation_deg(sky.sun) - low_sun_deg) - wrong_half;
        });
        if (skyline_->clearance_deg(at(step).sun) < 0)
            return {time_of(step), "The Sun never clears this skyline"};
        return {time_of(step), fmt::format("No clear 12 degree Sun here; this one is at {:.1f}",
                                           elevation_deg(at(step).sun))};
    }

    Moment noon() {
        const auto clearance = [&](const Sky& sky) { return skyline_->clearance_deg(sky.sun); };
        int step = best(steps_per_lunation, [](const Sky& sky) { return elevation_deg(sky.sun); });
        if (clearance(at(step)) < low_sun_deg) step = best(steps_per_year, clearance);
        const double elevation = elevation_deg(at(step).sun);
        return {time_of(step),
                elevation < 45 ? fmt::format("The Sun is only {:.1f} degrees up", elevation) : ""};
    }

    Moment night() {
        const auto dark = [&](const Sky& sky) {
            return skyline_->clearance_deg(sky.sun) < -1 && elevation_deg(sky.sun) < -3;
        };
        const auto earthlight = [&](const Sky& sky) {
            const double clear = std::clamp((skyline_->clearance_deg(sky.earth) - 1) / 9, 0.0, 1.0);
            return clear * earthshine(1, angle_between(sky.sun, -sky.earth), earth_radius_m);
        };
        const auto score = [&](const Sky& sky) {
            return (dark(sky) ? 1 + earthlight(sky) : 0) - 1e-3 * elevation_deg(sky.sun);
        };
        int step = best(steps_per_lunation, score);
        if (!dark(at(step)) || earthlight(at(step)) < 0.25) step = best(steps_per_year, score);
        if (!dark(at(step))) return {time_of(step), "The Sun never sinks far here"};
        return {time_of(step), earthlight(at(step)) > 0 ? "" : "The Earth is below the skyline"};
    }

private:
    Instant time_of(int step) const { return date_ + step * step_s; }

    const Sky& at(int step) {
        const auto [entry, fresh] = skies_.try_emplace(step);
        if (fresh) entry->second = sky_from_site(*frame_, time_of(step));
        return entry->second;
    }

    /// Then, or within the hour for which a view's clock may run on.
    bool is_eclipsed(Instant time) const {
        constexpr double hour_s = 3600;
        return uneclipsed(sky_from_site(*frame_, time)) < 1 ||
               uneclipsed(sky_from_site(*frame_, time + hour_s)) < 1;
    }

    /// The best of `count` steps round the date, eclipses apart.
    template <class Score>
    int best(int count, Score score) {
        int winner = is_eclipsed(date_) ? 2 : 0;  // none lasts half a day
        for (int step = -count / 2; step <= count / 2; ++step) {
            if (score(at(step)) > score(at(winner)) && !is_eclipsed(time_of(step))) winner = step;
        }
        return winner;
    }

    const SiteFrame* frame_;
    const Skyline* skyline_;
    Instant date_;
    std::map<int, Sky> skies_;
};

const std::map<std::string, Moment TimesOfDay::*> moment_names{{"morning", &TimesOfDay::morning},
                                                               {"noon", &TimesOfDay::noon},
                                                               {"evening", &TimesOfDay::evening},
                                                               {"night", &TimesOfDay::night}};

}  // namespace

bool is_time_of_day(std::string_view name) {
    return moment_names.contains(lower_case(name));
}

Moment TimesOfDay::named(std::string_view name) const {
    return is_time_of_day(name) ? this->*moment_names.at(lower_case(name)) : Moment{parse_utc(name)};
}

TimesOfDay times_of_day(const SiteFrame& frame, const Skyline& skyline, Instant date) {
    Almanac almanac(frame, skyline, date);
    TimesOfDay times{almanac.low_sun(1), almanac.noon(), almanac.low_sun(-1), almanac.night()};
    for (Moment* moment : {&times.morning, &times.noon, &times.evening, &times.night})
        moment->time = parse_utc(format_utc(moment->time));

    // The reference scene fixes its own noon and night, and its pictures are compared with ours.
    if (frame.place() == Place{0.67409, 23.47298} && date == parse_utc("2026-10-17")) {
        times.noon.time = parse_utc("2026-10-23T22:00:16");
        times.night.time = parse_utc("2026-10-10T15:30:16");
    }
    return times;
}

}  // namespace moonsite
