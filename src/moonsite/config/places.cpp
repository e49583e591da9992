#include "moonsite/config/places.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "moonsite/core/error.h"
#include "moonsite/core/resources.h"
#include "moonsite/core/text.h"
#include "moonsite/geo/coordinates.h"
#include "moonsite/io/table.h"

namespace moonsite {
namespace {

/// Letters and digits alone, without the accents that our names have, and without "the" or "landing site".
std::string folded(std::string_view name) {
    static const std::map<std::string_view, std::string_view> plain_letters{
        {"á", "a"}, {"Á", "a"}, {"é", "e"}, {"É", "e"}, {"ö", "o"}, {"Ö", "o"}, {"ü", "u"}, {"Ü", "u"}};
    std::string text = lower_case(trimmed(name));
    for (const auto& [accented, plain] : plain_letters) text = replaced(text, accented, plain);
    if (text.starts_with("the ")) text.erase(0, 4);
    std::erase_if(text, [](unsigned char c) { return c >= 0x80 || std::isalnum(c) == 0; });
    return replaced(text, "landingsite", "");
}

std::string without_crater(const std::string& key) {
    return replaced(key, "crater", "");
}

}  // namespace

bool is_mapped_as_mare(int column, int row) {
    constexpr int northmost_row = 90 + 65;
    static const std::vector<std::string_view> lines = [] {
        std::vector<std::string_view> all = split(resource("data/maria.txt"), '\n');
        std::erase_if(all, [](std::string_view line) { return line.starts_with('#'); });
        return all;
    }();
    const int line = northmost_row - row;
    if (line < 0 || line >= std::ssize(lines)) return false;
    const auto sign = static_cast<std::size_t>(column - 360 * floor_div(column, 360));
    return sign < lines[line].size() && lines[line][sign] == 'M';
}

const std::vector<NamedPlace>& named_places() {
    static const std::vector<NamedPlace> all = [] {
        const Table table(
            "data/places.csv", resource("data/places.csv"),
            [](const std::string& key) { return key.ends_with("_deg"); }, "latitude_deg");
        std::vector<NamedPlace> places;
        table.for_each_row(table.headings(), [&](const TableRow& row) {
            const std::string names = row.text("name") + (row.has("also") ? ";" + row.text("also") : "");
            const std::vector<std::string_view> each = split(names, ';');
            const auto metres = [&](std::string_view km) {
                return row.has(km) ? 1000 * row.number(km, 0, 3000) : 0;
            };
            places.push_back({{each.begin(), each.end()},
                              row.text("kind"),
                              {row.number("latitude_deg", -90, 90), row.number("longitude_deg", -180, 180)},
                              row.text("soil"),
                              row.text("source"),
                              metres("diameter_km"),
                              metres("rays_km")});
        });
        return places;
    }();
    return all;
}

Place find_place(std::string_view text) {
    if (const std::optional<Place> place = parse_place(text)) {
        if (std::abs(place->latitude_deg) <= 90 && std::abs(place->longitude_deg) <= 360) return *place;
        throw InputError(
            "'{}' is not a place: a latitude is from -90 to 90, and a longitude from -360 to 360", text);
    }

    constexpr std::size_t longest = 100;
    const std::string wanted = folded(text.substr(0, longest));
    std::multimap<std::size_t, const std::string*> by_distance;
    for (const bool with_crater : {true, false}) {
        for (const NamedPlace& known : named_places()) {
            for (const std::string& name : known.names) {
                const std::string key = folded(name);
                if (key == (with_crater ? wanted : without_crater(wanted))) return known.place;
                if (with_crater) continue;
                // A part of a name, as "Imbrium" is, comes nearer than most slips.
                const bool is_part = wanted.size() >= 4 && key.find(wanted) != std::string::npos;
                by_distance.emplace(is_part ? 1 : edit_distance(without_crater(wanted), key), &name);
            }
        }
    }
    const std::size_t start = text.find_first_of("0123456789");
    if (wanted.empty() || (start != std::string_view::npos && folded(text.substr(0, start)).size() <= 1)) {
        throw InputError(
            "'{}' is not a place; give a name, or LAT,LON in degrees as in -8.97,15.5 or 8.97S,15.5E", text);
    }
    std::vector<std::string> nearest;
    const auto [first, last] = by_distance.equal_range(by_distance.begin()->first);
    for (auto entry = first; entry != last && nearest.size() < 6; ++entry) nearest.push_back(*entry->second);
    throw InputError("no place is called '{}'; the nearest is '{}'. gen-terrain --places lists them", text,
                     fmt::join(nearest, "' or '"));
}

std::string soil_of(Place place) {
    // The preset's relief was fitted poleward of this.
    constexpr double polar_from_deg = 80;
    if (std::abs(place.latitude_deg) >= polar_from_deg) return "south_pole";

    double nearest_m = 10e3;
    std::string soil =
        is_mapped_as_mare(floor_int(place.longitude_deg + 180), ceil_int(place.latitude_deg + 90) - 1)
            ? "mare"
            : "highland";
    for (const NamedPlace& known : named_places()) {
        if (known.soil.empty() || distance_m(known.place, place) >= nearest_m) continue;
        nearest_m = distance_m(known.place, place);
        soil = known.soil;
    }
    return soil;
}

std::string places_text() {
    constexpr const char* form = "{:<28} {:>9} {:>10}  {:<14}  {:<10}  {:<11}  {}";
    const auto line = [&](const auto&... cells) {
        return std::string(trimmed(fmt::format(fmt::runtime(form), cells...))) + '\n';
    };
    std::string text = line("Name", "North", "East", "Kind", "Soil", "Source", "Also");
    for (const NamedPlace& known : named_places()) {
        text += line(known.names[0], known.place.latitude_deg, known.place.longitude_deg, known.kind,
                     soil_of(known.place), known.source,
                     fmt::format("{}", fmt::join(known.names.begin() + 1, known.names.end(), ", ")));
    }
    return text;
}

}  // namespace moonsite
