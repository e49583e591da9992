#include "moonsite/geo/time.h"

#include <erfa.h>
#include <erfam.h>

#include <algorithm>
#include <array>
#include <map>
#include <regex>

#include "moonsite/core/error.h"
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

}  // namespace

Instant parse_utc(std::string_view text) {
    static const std::regex form(R"((\d{4})[-/. ](\d\d?|[a-z]{3,9})[-/. ](\d\d?))"
                                 R"((?:(?:t| +)(\d\d?):(\d\d)(?::(\d\d(?:\.\d+)?))?)"
                                 R"((?: *([-+])(\d\d):?(\d\d)?)?)? *(?:z|utc|gmt)?)");
    // With the month by name, the day may come first without doubt.
    static const std::regex day_first(R"(^(\d\d?)[- ]([a-z]{3,9})[- ](\d{4}))");
    const std::string lower =
        std::regex_replace(lower_case(trimmed(text).substr(0, 65)), day_first, "$3-$2-$1");
    std::smatch parts;
    if (lower.size() > 64 || !std::regex_match(lower, parts, form)) {
        throw InputError("'{}' is not a UTC time; write the year first, as in 2026-10-17T12:00:16", text);
    }
    const auto number = [&](int i) { return parse_number(parts.str(i)).value_or(0); };
    const auto whole = [&](int i) { return static_cast<int>(number(i)); };
    if (whole(1) < 1900 || whole(1) > 2099)
        throw InputError("'{}' is outside the ephemeris, 1900 to 2099", text);

    // Status 1 only warns that later leap seconds are unknown.
    double day = 0;
    double fraction = 0;
    const int status = eraDtf2d("UTC", whole(1), month_number(parts.str(2)), whole(3), whole(4), whole(5),
                                number(6), &day, &fraction);
    if (status < 0 || status > 1 || whole(8) > 14 || whole(9) > 59)
        throw InputError("there is no such time as '{}'", text);
    eraUtctai(day, fraction, &day, &fraction);
    const double zone = (parts.str(7) == "-" ? -60 : 60) * (60 * number(8) + number(9));
    return (day - ERFA_DJ00) * seconds_per_day + fraction * seconds_per_day + ERFA_TTMTAI - zone;
}

std::string format_utc(Instant time) {
    double day = 0;
    double fraction = 0;
    eraTaiutc(ERFA_DJ00, (time - ERFA_TTMTAI) / seconds_per_day, &day, &fraction);
    int year = 0;
    int month = 0;
    int date = 0;
    std::array<int, 4> clock{};
    eraD2dtf("UTC", 0, day, fraction, &year, &month, &date, clock.data());
    return fmt::format("{}-{:02}-{:02}T{:02}:{:02}:{:02}", year, month, date, clock[0], clock[1], clock[2]);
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
