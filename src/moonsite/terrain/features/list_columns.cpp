#include "moonsite/terrain/features/list_columns.h"

#include <fmt/ranges.h>

#include "moonsite/core/error.h"
#include "moonsite/core/text.h"

namespace moonsite {
namespace {

/// Of several columns for one quantity, the one with the strongest claim is read.
enum class Claim : std::uint8_t {
    no_unit,  ///< "Diameter": it must be asked about.
    outline,  ///< Measured on a shape.
    radius,
    usual,     ///< "Diam_km"
    own,       ///< "diameter_m"
    position,  ///< Of a shape.
    named,     ///< By the user.
};

struct Meaning {
    Quantity quantity;
    double scale;
    Claim claim;
};

struct Candidate {
    std::string heading;
    Meaning meaning;
    std::string rival{};  ///< Another heading with as strong a claim.
};

using Scales = std::map<std::string_view, double>;

std::string own_heading(Quantity quantity) {
    return std::string(own_headings.at(static_cast<std::size_t>(quantity)));
}

bool applies(Quantity quantity, FeatureKind kind) {
    using enum Quantity;
    if (quantity == height) return kind == FeatureKind::rocks;
    return kind == FeatureKind::craters || (quantity < depth || quantity > age);
}

/// The words that may follow a quantity's name, and what each multiplies it by.
const Scales& units_of(Quantity quantity) {
    static const Scales lengths{{"m", 1}, {"km", 1000}, {"cm", 0.01}, {"mm", 0.001}, {"ft", 0.3048}};
    static const Scales latitudes{{"", 1}, {"n", 1}, {"north", 1}, {"s", -1}, {"south", -1}};
    static const Scales longitudes{{"", 1}, {"e", 1}, {"east", 1}, {"w", -1}, {"west", -1}};
    static const Scales ages{{"myr", 1}, {"ma", 1}, {"gyr", 1000}, {"ga", 1000}};
    static const Scales none{{"", 1}};
    if (quantity == Quantity::latitude) return latitudes;
    if (quantity == Quantity::longitude) return longitudes;
    if (quantity == Quantity::age) return ages;
    return quantity == Quantity::wear || quantity == Quantity::list_row ? none : lengths;
}

/// Without the words that say nothing to us: "center_latitude_deg" is "latitude".
std::string without_fillers(const std::string& key) {
    static const std::set<std::string_view> fillers{"center", "centre", "crater", "rock", "boulder",
                                                    "circ",   "img",    "in",     "dd"};
    std::vector<std::string_view> words = split(key, '_');
    const bool is_angle = key.find("itude") != std::string::npos;
    std::erase_if(words, [&](auto word) { return fillers.contains(word) || (is_angle && word == "deg"); });
    return fmt::format("{}", fmt::join(words, "_"));
}

std::optional<Meaning> meaning_of(const std::string& key) {
    using enum Quantity;
    static const std::map<std::string_view, Meaning> fixed{
        {"shape_latitude", {latitude, 1, Claim::position}},
        {"shape_longitude", {longitude, 1, Claim::position}},
        {"shape_diameter", {diameter, 1, Claim::outline}},
        {"diameter_circ_img", {diameter, 1000, Claim::usual}},  // Robbins's catalogue, in kilometres
    };
    static const std::map<std::string_view, Quantity> names{
        {"x", x},        {"east", x},          {"easting", x},         {"y", y},
        {"north", y},    {"northing", y},      {"latitude", latitude}, {"longitude", longitude},
        {"d", diameter}, {"diam", diameter},   {"diameter", diameter}, {"size", diameter},
        {"r", diameter}, {"radius", diameter}, {"depth", depth},       {"fresh_depth", fresh_depth},
        {"wear", wear},  {"age", age},         {"height", height},     {"list_row", list_row}};
    if (fixed.contains(key)) return fixed.at(key);

    const std::string plain = without_fillers(key);
    for (const auto& [name, quantity] : names) {
        if (!plain.starts_with(name)) continue;
        std::string_view unit = std::string_view(plain).substr(name.size());
        // Only a whole word may have its unit run into it, as in "DiamKM".
        if (!unit.empty() && !unit.starts_with('_') && name.size() == 1) continue;
        if (unit.starts_with('_')) unit.remove_prefix(1);
        const bool is_radius = name.starts_with('r');
        if (const Scales& units = units_of(quantity); units.contains(unit)) {
            const Claim claim = key == own_heading(quantity) ? Claim::own : Claim::usual;
            return Meaning{quantity, units.at(unit) * (is_radius ? 2 : 1), is_radius ? Claim::radius : claim};
        }
        // A bare "Age" is as often an epoch's name.
        if (unit.empty() && quantity != age) return Meaning{quantity, is_radius ? 2.0 : 1.0, Claim::no_unit};
    }
    return std::nullopt;
}

std::string setting_for(FeatureKind kind) {
    return fmt::format("features.{}_columns", name_of(kind));
}

/// The strongest claim to each quantity.
ByQuantity<std::optional<Candidate>> candidates_in(const Table& table, FeatureKind kind,
                                                   const ColumnNames& names) {
    ByQuantity<std::optional<Candidate>> best;
    const auto offer = [&](const std::string& heading, Meaning meaning) {
        std::optional<Candidate>& held = best[meaning.quantity];
        if (!held || meaning.claim > held->meaning.claim) {
            held = {heading, meaning};
        } else if (meaning.claim == held->meaning.claim) {
            held->rival = heading;
        }
    };
    std::vector<std::string> unnamed = table.headings();
    for (const auto& [ours, theirs] : names) {
        if (theirs.empty()) continue;
        auto heading = std::ranges::find(unnamed, theirs);
        if (heading == unnamed.end()) heading = std::ranges::find(unnamed, column_key(theirs), column_key);
        if (heading == unnamed.end()) {
            throw InputError("{}: {} names a column '{}', but the columns are {}", table.place(),
                             setting_for(kind), theirs, fmt::join(table.headings(), ", "));
        }
        const Meaning meaning = meaning_of(column_key(ours)).value();
        offer(*heading, {meaning.quantity, meaning.scale, Claim::named});
        unnamed.erase(heading);
    }
    for (const std::string& heading : unnamed) {
        const std::optional<Meaning> meaning = meaning_of(column_key(heading));
        if (meaning && applies(meaning->quantity, kind)) offer(heading, *meaning);
    }
    return best;
}

}  // namespace

ListColumns::ListColumns(FeatureKind kind, ColumnNames names) : kind_(kind), names_(std::move(names)) {
    for (const auto& [ours, theirs] : names_) {
        const std::optional<Meaning> meaning = meaning_of(column_key(ours));
        if (!meaning || meaning->claim == Claim::no_unit || !applies(meaning->quantity, kind)) {
            throw InputError(
                "{}: '{}' is not one of our columns with its unit; write ours first, as in "
                "{{diameter_km: Diameter}}",
                setting_for(kind), ours);
        }
    }
}

bool ListColumns::knows(const std::string& key) const {
    const auto is_named = [&](const auto& name) { return !key.empty() && column_key(name.second) == key; };
    return meaning_of(key) || std::ranges::any_of(names_, is_named);
}

std::string ListColumns::advice(const ColumnNames& more) const {
    ColumnNames all = more;
    all.insert(names_.begin(), names_.end());
    std::vector<std::string> entries;
    for (const auto& [ours, theirs] : all) entries.push_back(fmt::format("{}: {:?}", ours, theirs));
    const std::string setting = fmt::format("{}={{{}}}", setting_for(kind_), fmt::join(entries, ", "));
    return fmt::format("--set '{}'", replaced(setting, "'", R"('\'')"));
}

bool ListColumns::is_left_out(Quantity quantity) const {
    return std::ranges::any_of(names_, [&](const auto& name) {
        return name.second.empty() && meaning_of(column_key(name.first)).value().quantity == quantity;
    });
}

ByQuantity<ListColumn> ListColumns::choose(const Table& table) const {
    using enum Quantity;
    ByQuantity<std::optional<Candidate>> best = candidates_in(table, kind_, names_);

    // Beside a latitude, a bare X and Y are somebody's map coordinates; so is any x beside a shape.
    for (const Quantity axis : {x, y}) {
        if (!best[axis] || !best[latitude]) continue;
        if (best[axis]->meaning.claim == Claim::no_unit || best[latitude]->meaning.claim == Claim::position)
            best[axis].reset();
    }

    ByQuantity<ListColumn> chosen;
    ColumnNames in_metres;
    std::vector<std::string> without_unit;
    for (const std::optional<Candidate>& candidate : best.values) {
        if (!candidate || is_left_out(candidate->meaning.quantity)) continue;
        const auto& [heading, meaning, rival] = *candidate;
        const bool is_radius = meaning.claim == Claim::radius || meaning.scale == 2;
        const std::string ours = is_radius ? "radius_m" : own_heading(meaning.quantity);
        if (!rival.empty()) {
            throw InputError(
                "{}: there are two columns for {}, '{}' and '{}'; remove one, or choose as in {}",
                table.place(), ours, heading, rival,
                advice({{meaning.claim == Claim::no_unit ? ours : column_key(heading), heading}}));
        }
        if (meaning.claim == Claim::no_unit) {
            in_metres[ours] = heading;
            without_unit.push_back(heading);
        }
        chosen[meaning.quantity] = {heading, meaning.scale};
    }
    refuse_misspelt(table, chosen);

    const auto has = [&](Quantity quantity) { return !chosen[quantity].heading.empty(); };
    const auto require = [&](bool found, std::string_view what, const ColumnNames& example) {
        if (found) return;
        throw InputError("{}: none of {} is {}; if the list has that, name it as in {}", table.place(),
                         fmt::join(table.headings(), ", "), what, advice(example));
    };
    require(has(diameter), "a diameter", {{"diameter_m", "HEADING"}});
    require((has(x) && has(y)) || (has(latitude) && has(longitude)), "a place, in metres or in degrees",
            {{"latitude_deg", "HEADING"}, {"longitude_deg", "HEADING"}});

    if (!without_unit.empty()) {
        ColumnNames in_kilometres;
        for (const auto& [ours, theirs] : in_metres) in_kilometres[replaced(ours, "_m", "_km")] = theirs;
        throw InputError(
            "{}: '{}' {} no unit. For metres add {}, and for kilometres {}{}", table.place(),
            fmt::join(without_unit, "', '"), without_unit.size() == 1 ? "has" : "have", advice(in_metres),
            advice(in_kilometres),
            in_metres.contains("x_m") ? ". For degrees, write longitude_deg and latitude_deg" : "");
    }
    return chosen;
}

/// To leave out a misspelt optional column would give a wrong result.
void ListColumns::refuse_misspelt(const Table& table, const ByQuantity<ListColumn>& chosen) const {
    for (const std::string& heading : table.headings()) {
        const std::string key = column_key(heading);
        if (key.empty() || knows(key)) continue;
        for (std::size_t i = 0; i < own_headings.size(); ++i) {
            const auto quantity = static_cast<Quantity>(i);
            if (!applies(quantity, kind_) || !chosen[quantity].heading.empty() || is_left_out(quantity))
                continue;
            // With any of its units, or none.
            const std::string_view name = own_headings.at(i).substr(0, own_headings.at(i).rfind('_'));
            const std::size_t cut = key.rfind('_');
            const bool has_unit =
                cut != std::string::npos && units_of(quantity).contains(key.substr(cut + 1));
            const std::string_view stem = std::string_view(key).substr(0, has_unit ? cut : key.size());
            const bool is_near =
                edit_distance(key, own_headings.at(i)) == 1 ||
                (name.size() > 4 && edit_distance(stem, name) <= (name.size() > 7 ? 2U : 1U));
            if (!is_near || key[0] != name[0]) continue;
            throw InputError(
                "{}: unknown column '{}'; the nearest is '{}'. Correct it, or leave it out with {}",
                table.place(), heading, own_headings.at(i), advice({{own_heading(quantity), ""}}));
        }
    }
}

}  // namespace moonsite
