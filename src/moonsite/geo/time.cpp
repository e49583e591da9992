#include "moonsite/geo/time.h"

#include <erfa.h>
#include <erfam.h>

#include <algorithm>
#include <array>
#include <cassert>
#include <map>
#include <regex>

#include "moonsite/core/error.h"
#include "moonsite/core/numerals.h"
#include "moonsite/core/text.h"

namespace moonsite {
namespace {

/// 13 for a name that is no month.
int month_number(const std::string& month) {
    constexpr std::array<std::string_view, 12> names{"january",   "february", "march",    "april",
                                                     "may",       "june",     "july",     "august",
                                                     "september", "october",  "november", "december"};
    if (const auto number = parse_number(month)) return static_cast<int>(*number);
    const auto named = [&](std::string_view name) { return name.starts_with(month); };
    return 1 + static_cast<int>(std::ranges::find_if(names, named) - names.begin());
}

double parse_step_s(const std::string& text) {
    const std::map<std::string, double> units{
        {"s", 1}, {"m", 60}, {"min", 60}, {"h", 3600}, {"d", seconds_per_day}};
    const std::size_t letters = std::min(text.find_first_not_of("0123456789. "), text.size());
    const auto unit = units.find(lower_case(text.substr(letters)));
    const double count = parse_number(text.substr(0, letters)).value_or(0);
    if (unit == units.end() || count * unit->second < 1)
        throw InputError("'{}' is not a step of a second or more, such as 30m, 6h or 1d", text);
    return count * unit->second;
}

/// The other spellings of a date and a clock, rewritten as "year-month-day hh:mm:ss".
std::string in_usual_form(std::string_view text) {
    static const std::array<std::pair<std::regex, const char*>, 7> rewrites{{
        // With the month by name, the day may come before the year without doubt.
        {std::regex(R"(^(\d\d?)(?:st|nd|rd|th|\.)?[-/ ]([a-z]{3,9})[.,]?[-/ ](\d{4}))"), "$3-$2-$1"},
        {std::regex(R"(^([a-z]{3,9})\.? (\d\d?)(?:st|nd|rd|th)?,? (\d{4}))"), "$3-$1-$2"},
        // ISO 8601's forms without separators.
        {std::regex(R"(^(\d{4})(\d\d)(\d\d)(?!\d))"), "$1-$2-$3"},
        {std::regex(R"(^(\d{4})(\d{3})t)"), "$1-$2t"},
        {std::regex(R"((\d)t(\d\d)(\d\d)(\d\d))"), "$1t$2:$3:$4"},
        {std::regex(R"((\d)t(\d\d)(\d\d))"), "$1t$2:$3"},
        {std::regex(R"((:\d\d:\d\d),)"), "$1."},
    }};
    std::string usual(text);
    for (const auto& [form, replacement] : rewrites) usual = std::regex_replace(usual, form, replacement);
    return usual;
}

/// The month and day of a year's `ordinal` day; month 13 if it has none.
std::pair<int, int> month_and_day(int year, int ordinal) {
    double epoch = 0;
    double new_year = 0;
    eraCal2jd(year, 1, 1, &epoch, &new_year);
    int found_year = 0;
    int month = 0;
    int day = 0;
    double fraction = 0;
    eraJd2cal(epoch, new_year + ordinal - 1, &found_year, &month, &day, &fraction);
    return {found_year == year ? month : 13, day};
}

}  // namespace

Instant parse_utc(std::string_view text) {
    static const std::regex form(R"((\d{4})[-/. ](?:(\d\d?|[a-z]{3,9})[-/. ](\d\d?)|(\d{3})))"
                                 R"((?:(?:t|_|,? +(?:at )?)(\d\d?):(\d\d)(?::(\d\d(?:\.\d+)?))? *([ap]m)?)"
                                 R"((?: *(?:utc|gmt)?([-+])(\d\d?):?(\d\d)?)?)? *(?:z|utc?|gmt)?)");
    enum Part : std::uint8_t {
        year = 1,
        month,
        day,
        day_of_year,
        hour,
        minute,
        second,
        half_of_day,
        zone_sign,
        zone_hours,
        zone_minutes
    };
    constexpr std::size_t longest = 64;
    std::string usual = lower_case(trimmed(with_ascii_signs(text)));
    std::smatch parts;
    const auto fits = [&] { return std::regex_match(usual, parts, form); };
    if (usual.size() <= longest && !fits()) usual = in_usual_form(usual);
    if (usual.size() > longest || !fits())
        throw InputError("'{}' is not a UTC time; write the year first, as in 2026-10-17T12:00:16", text);
    const auto number = [&](Part part) { return parse_number(parts.str(part)).value_or(0); };
    const auto whole = [&](Part part) { return static_cast<int>(number(part)); };
    if (whole(year) < 1900 || whole(year) > 2099)
        throw InputError("'{}' is outside the ephemeris, 1900 to 2099", text);

    const std::pair<int, int> date = parts[day_of_year].matched
                                         ? month_and_day(whole(year), whole(day_of_year))
                                         : std::pair(month_number(parts.str(month)), whole(day));
    const bool twelve_hours = parts[half_of_day].matched;
    const int hours =
        twelve_hours ? whole(hour) % 12 + (parts.str(half_of_day) == "pm" ? 12 : 0) : whole(hour);

    // Status 1 only warns that later leap seconds are unknown.
    double julian_day = 0;
    double fraction = 0;
    const int status = eraDtf2d("UTC", whole(year), date.first, date.second, hours, whole(minute),
                                number(second), &julian_day, &fraction);
    if (status < 0 || status > 1 || whole(zone_hours) > 14 || whole(zone_minutes) > 59 ||
        (twelve_hours && whole(hour) > 12))
        throw InputError("there is no such time as '{}'", text);
    eraUtctai(julian_day, fraction, &julian_day, &fraction);
    const double zone_s =
        (parts.str(zone_sign) == "-" ? -60 : 60) * (60 * number(zone_hours) + number(zone_minutes));
    return (julian_day - ERFA_DJ00) * seconds_per_day + fraction * seconds_per_day + ERFA_TTMTAI - zone_s;
}

std::string format_utc(Instant time, int decimals) {
    assert(decimals >= 0 && decimals <= 6);
    double day = 0;
    double fraction = 0;
    eraTaiutc(ERFA_DJ00, (time - ERFA_TTMTAI) / seconds_per_day, &day, &fraction);
    int year = 0;
    int month = 0;
    int date = 0;
    std::array<int, 4> clock{};
    eraD2dtf("UTC", decimals, day, fraction, &year, &month, &date, clock.data());
    return fmt::format("{}-{:02}-{:02}T{:02}:{:02}:{:02}", year, month, date, clock[0], clock[1], clock[2]) +
           (decimals > 0 ? fmt::format(".{:0{}}", clock[3], decimals) : "");
}

std::vector<Instant> steps_between(Instant start, Instant end, double step_s) {
    const double steps = (end - start) / step_s;
    if (steps < 0 || steps > 1e6)
        throw InputError("START/END/STEP needs END after START, and at most a million steps");
    std::vector<Instant> times(static_cast<std::size_t>(steps + 1e-6) + 1);
    for (std::size_t i = 0; i < times.size(); ++i) times[i] = start + static_cast<double>(i) * step_s;
    return times;
}

std::vector<Instant> parse_time_range(std::string_view text) {
    // A date may itself hold slashes, so a range is told by its second year, and a step by its unit.
    const std::string head(text.substr(0, 200));
    std::smatch range;
    if (!std::regex_match(head, range,
                          std::regex(R"((\d{4}.+?) */ *(\d{4}.+?)(?: */ *([-\d. ]*[a-zA-Z]+))?)")))
        return {};
    return steps_between(parse_utc(range.str(1)), parse_utc(range.str(2)),
                         parse_step_s(range[3].matched ? range.str(3) : "1h"));
}

}  // namespace moonsite
