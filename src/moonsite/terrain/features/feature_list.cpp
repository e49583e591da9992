#include "moonsite/terrain/features/feature_list.h"

#include <fmt/ranges.h>

#include <limits>

#include "moonsite/config/migration.h"
#include "moonsite/core/error.h"
#include "moonsite/core/text.h"
#include "moonsite/geo/coordinates.h"
#include "moonsite/terrain/features/list_formats.h"

namespace moonsite {
namespace {

constexpr double unbounded = std::numeric_limits<double>::infinity();

/// Turns a table's rows into a list's, one at a time.
class ListReader {
public:
    ListReader(const Config& config, const Table& table, const ListColumns& naming, FeatureList& list)
        : naming_(&naming),
          columns_(naming.choose(table)),
          frame_({config.site.latitude_deg, config.site.longitude_deg}),
          list_(&list) {}

    bool reads(const std::string& heading) const {
        return !heading.empty() && std::ranges::count(columns_.values, heading, &ListColumn::heading) > 0;
    }

    void add(const TableRow& cells) {
        using enum Quantity;
        const bool crater = list_->summary.kind == FeatureKind::craters;
        const double least_m = crater ? 0.02 : 0.01;
        const double most_m = crater ? 1e5 : 100;

        ListRow row;
        number_ =
            std::max(number_ + 1, has(cells, list_row) ? std::floor(value(cells, list_row, 1, 1e12)) : 0);
        row.given[list_row] = number_;
        // A published list marks what was not measured. An empty cell is more likely a slip.
        if (!has(cells, diameter) && !cells.text(columns_[diameter].heading).empty())
            return leave_out("with no diameter");
        const double d = value(cells, diameter, 0, unbounded);
        row.given[diameter] = d;
        const bool in_reach = locate(cells, row);
        watch_for_totals(cells, row);
        if (!in_reach) return leave_out(too_far_);
        if (d > most_m) return leave_out("wider than " + format_length(most_m));
        if (d < least_m) return leave_out("narrower than " + format_length(least_m));

        const auto read_optional = [&](Quantity quantity, double low, double high) {
            try {
                if (has(cells, quantity)) row.given[quantity] = value(cells, quantity, low, high);
            } catch (const InputError& error) {
                const std::string ours(own_headings.at(static_cast<std::size_t>(quantity)));
                throw InputError("{}. To do without that column, add {}", error.what(),
                                 naming_->advice({{ours, ""}}));
            }
        };
        read_optional(depth, 0, d / 2);
        read_optional(fresh_depth, 0, d / 2);
        read_optional(wear, 0, most_listed_wear);
        read_optional(age, 0, most_listed_age_myr);
        read_optional(height, 0.001, 2 * d);
        list_->rows.push_back(row);
    }

    /// Throws InputError if the list as a whole cannot be what was meant.
    void finish() const {
        if (!likely_total_.empty()) {
            throw InputError(
                "{}: this row is the sum of those above it. Remove it, or move it up if it is a {}",
                likely_total_, name_of(list_->summary.kind));
        }
        if (!list_->rows.empty()) return;
        const std::string name = list_->summary.file.string();
        if (number_ == 0) throw InputError("{} has no rows under its header", name);
        std::string message = fmt::format("{} holds nothing for this site:", name);
        for (const auto& [reason, count] : list_->summary.rows_left_out)
            message += fmt::format(" {} {};", count, reason);
        if (nearest_beyond_) {
            throw InputError("{} to go to the nearest, add --site={:.5f},{:.5f}", message,
                             nearest_beyond_->latitude_deg, nearest_beyond_->longitude_deg);
        }
        throw InputError("{} x_m and y_m are metres east and north of the site", message);
    }

private:
    bool has(const TableRow& cells, Quantity quantity) const {
        return !columns_[quantity].heading.empty() && cells.has(columns_[quantity].heading);
    }

    double value(const TableRow& cells, Quantity quantity, double low, double high) const {
        const auto& [heading, scale] = columns_[quantity];
        if (heading.empty()) throw InputError("{}: this row has no whole place", cells.place());
        return std::clamp(scale * cells.number(heading, low / scale, high / scale), low, high);
    }

    double angle(const TableRow& cells, Coordinate coordinate) const {
        const bool is_latitude = coordinate == Coordinate::latitude;
        const auto& [heading, sign] = columns_[is_latitude ? Quantity::latitude : Quantity::longitude];
        const std::string text = heading.empty() ? "" : cells.text(heading);
        const double limit = is_latitude ? 90 : 360;
        const std::optional<double> degrees = parse_coordinate(text, coordinate);
        if (!degrees || std::abs(*degrees) > limit) {
            throw InputError("{0}: the {1} must be a number of degrees from -{2} to {2}, not '{3}'",
                             cells.place(), is_latitude ? "latitude" : "longitude", limit, text);
        }
        // A hemisphere's letter in the cell outranks one in the heading.
        return text.find_first_of("NSWnsw") != std::string::npos || text.ends_with('E') ? *degrees
                                                                                        : sign * *degrees;
    }

    /// Whether the row lies within the site's reach.
    bool locate(const TableRow& cells, ListRow& row) {
        using enum Quantity;
        const bool in_metres = has(cells, x) || has(cells, y);
        if (in_metres) {
            row.position = {value(cells, x, -unbounded, unbounded), value(cells, y, -unbounded, unbounded)};
            row.given[x] = row.position.x;
            row.given[y] = row.position.y;
            if (!has(cells, latitude) && !has(cells, longitude))
                return std::max(std::abs(row.position.x), std::abs(row.position.y)) <= max_reach_m;
        } else if (!has(cells, latitude) && !has(cells, longitude)) {
            throw InputError("{}: this row has no place", cells.place());
        }

        const Place place{angle(cells, Coordinate::latitude), angle(cells, Coordinate::longitude)};
        row.given[latitude] = place.latitude_deg;
        row.given[longitude] = place.longitude_deg;
        const dvec3 direction = direction_of(place);
        const double apart_m = moon_radius_m * angle_between(direction, frame_.axes()[2]);
        if (apart_m > max_reach_m) {
            if (apart_m < nearest_beyond_m_) nearest_beyond_ = place;
            nearest_beyond_m_ = std::min(nearest_beyond_m_, apart_m);
            return false;
        }
        if (!in_metres) row.position = frame_.map_position(direction);
        if (const double off_m = glm::distance(row.position, frame_.map_position(direction)); off_m > 1) {
            throw InputError(
                "{}: x_m and y_m are {:.1f} m from that latitude and longitude; keep one pair of columns, as "
                "with {}",
                cells.place(), off_m, naming_->advice({{"x_m", ""}, {"y_m", ""}}));
        }
        return true;
    }

    /// A last row that sums the others is a total, whatever its label says. A site's own copy has none.
    void watch_for_totals(const TableRow& cells, const ListRow& row) {
        using enum Quantity;
        const dvec3 numbers(row.given[x].value_or(row.given[longitude].value_or(0)),
                            row.given[y].value_or(row.given[latitude].value_or(0)),
                            row.given[diameter].value());
        const bool is_sum = number_ > 2 && glm::distance(numbers, sums_) <= 1e-9 * glm::length(sums_);
        likely_total_ = is_sum && !has(cells, list_row) ? cells.place() : "";
        sums_ += numbers;
    }

    void leave_out(const std::string& reason) { ++list_->summary.rows_left_out[reason]; }

    const ListColumns* naming_;
    ByQuantity<ListColumn> columns_;
    SiteFrame frame_;
    FeatureList* list_;
    std::string too_far_ = "over " + format_length(max_reach_m) + " from the site";
    double number_ = 0;
    dvec3 sums_{0};
    std::string likely_total_;
    std::optional<Place> nearest_beyond_;
    double nearest_beyond_m_ = unbounded;
};

void measure(FeatureList& list) {
    ListSummary& summary = list.summary;
    summary.kept = list.rows.size();
    summary.smallest_m = summary.nearest_m = unbounded;
    for (const ListRow& row : list.rows) {
        const double diameter_m = row.given[Quantity::diameter].value();
        summary.middle += row.position / static_cast<double>(summary.kept);
        summary.smallest_m = std::min(summary.smallest_m, diameter_m);
        summary.largest_m = std::max(summary.largest_m, diameter_m);
        summary.nearest_m = std::min(summary.nearest_m, glm::length(row.position));
        summary.furthest_m = std::max(summary.furthest_m, glm::length(row.position));
    }
}

}  // namespace

FeatureList read_feature_list(const Config& config, FeatureKind kind) {
    const FeatureConfig& features = config.features;
    const bool craters = kind == FeatureKind::craters;
    const fs::path& file = craters ? features.craters : features.rocks;
    FeatureList list{{}, {.kind = kind, .file = file}};
    if (file.empty()) return list;

    const std::optional<std::string> converted =
        features.lists_of_format_1.contains(craters ? "craters" : "rocks")
            ? migrated_list(MappedFile(file).text())
            : list_as_table(file, kind);
    std::optional<MappedFile> contents;
    const std::string_view text =
        converted ? *converted : contents.emplace(file, most_table_megabytes).text();

    const ListColumns naming(kind, craters ? features.crater_columns : features.rock_columns);
    Table table(
        file.string(), text, [&](const std::string& key) { return naming.knows(key); },
        "a diameter and a place, as 'x_m,y_m,diameter_m' or 'Lat,Lon,Diam_km' does");
    table.require_rows_within(most_table_rows);
    if (!converted)
        table.set_decimal_mark(features.decimal_mark, ", or set features.decimal_mark to point or comma");

    ListReader reader(config, table, naming, list);
    std::vector<std::string> keys;
    for (const std::string& heading : table.headings()) {
        keys.push_back(reader.reads(heading) ? heading : "");
        if (heading.empty()) continue;
        (keys.back().empty() ? list.summary.columns_left_out : list.summary.columns_read).push_back(heading);
    }
    const std::size_t totals = table.for_each_row(keys, [&](const TableRow& cells) { reader.add(cells); });
    if (totals > 0) list.summary.rows_left_out["of totals"] = totals;
    reader.finish();
    measure(list);
    return list;
}

std::string feature_list_csv(const FeatureList& list) {
    std::vector<Quantity> used;
    std::vector<std::string_view> headings;
    for (std::size_t i = 0; i < own_headings.size(); ++i) {
        const auto is_given = [&](const ListRow& row) { return row.given.values.at(i).has_value(); };
        if (std::ranges::none_of(list.rows, is_given)) continue;
        used.push_back(static_cast<Quantity>(i));
        headings.push_back(own_headings.at(i));
    }
    std::string text = fmt::format("{}\n", fmt::join(headings, ","));
    for (const ListRow& row : list.rows) {
        for (const Quantity quantity : used) {
            if (const auto& value = row.given[quantity])
                fmt::format_to(std::back_inserter(text), "{}", *value);
            text += quantity == used.back() ? '\n' : ',';
        }
    }
    return text;
}

}  // namespace moonsite
