#include "moonsite/config/values.h"

#include <fmt/ranges.h>

#include <charconv>
#include <set>

#include "moonsite/config/address.h"
#include "moonsite/config/settings.h"
#include "moonsite/core/error.h"
#include "moonsite/core/image.h"
#include "moonsite/core/text.h"
#include "moonsite/geo/coordinates.h"

namespace moonsite {
namespace {

struct Reader {
    std::string_view key;
    YAML::Node node;
    const Origin* origin;

    [[noreturn]] void fail(std::string_view wanted) const {
        origin->fail(node, fmt::format("{} must be {}, not {}", key, wanted, found()));
    }

    std::string found() const {
        if (node.IsSequence()) return fmt::format("a list of {}", node.size());
        if (node.IsMap()) return "a map";
        return "'" + node.Scalar() + "'";
    }

    bool is_blank() const { return node.IsScalar() && node.Scalar().empty(); }

    std::string text() const {
        if (!node.IsScalar() || trimmed(node.Scalar()).empty()) fail("one value");
        return std::string(trimmed(node.Scalar()));
    }

    double number(Range range) const {
        const std::optional<double> value =
            key.ends_with("latitude_deg")    ? parse_coordinate(node.Scalar(), Coordinate::latitude)
            : key.ends_with("longitude_deg") ? parse_coordinate(node.Scalar(), Coordinate::longitude)
                                             : parse_number(with_ascii_signs(node.Scalar()));
        if (!value) fail("a number with a decimal point and no unit");
        if (*value < range.low || *value > range.high)
            fail(fmt::format("from {} to {}", range.low, range.high));
        return *value;
    }

    int whole(Range range) const {
        const double value = number(range);
        if (value != std::floor(value)) fail("a whole number");
        return static_cast<int>(value);
    }

    std::vector<Reader> items(std::size_t fewest, std::size_t most, std::string_view form) const {
        if (!node.IsSequence() || node.size() < fewest || node.size() > most) fail(form);
        std::vector<Reader> readers;
        for (const auto& item : node) readers.push_back({key, item, origin});
        return readers;
    }

    /// Relative to the settings file, or to the home folder after "~/".
    std::filesystem::path file() const {
        const std::string name = text();
        if (is_url(name) || is_auto(name)) return name;
        if (origin->has_lines) require_utf8();
        const char* home = std::getenv("HOME");
        return name.starts_with("~/") && home != nullptr ? home + name.substr(1)
                                                         : (origin->folder / name).string();
    }

    void require_utf8() const {
        if (!is_utf8(node.Scalar()))
            origin->fail(node, fmt::format("{} is not UTF-8 text; save it as UTF-8", key));
    }

    void operator()(const NumberField& field) const { *field.value = number(field.range); }

    void operator()(std::string* field) const {
        require_utf8();
        *field = is_blank() ? "" : text();
    }

    void operator()(const NumbersField& field) const {
        // OpenCV gives its coefficients as a matrix of one row.
        const bool is_one_row = node.IsSequence() && node.size() == 1 && node[0].IsSequence();
        const Reader row{key, is_one_row ? node[0] : node, origin};
        field.values->clear();
        for (const Reader& item :
             node.IsScalar() ? std::vector{*this}
                             : row.items(0, field.most, fmt::format("at most {} numbers", field.most)))
            field.values->push_back(item.number({-1e9, 1e9}));
    }

    void operator()(std::filesystem::path* field) const { *field = is_blank() ? "" : file(); }

    void operator()(bool* field) const {
        if (!YAML::convert<bool>::decode(YAML::Node(lower_case(text())), *field)) fail("true or false");
    }

    void operator()(const RecordsField& field) const {
        const std::vector<Reader> maps = items(0, 80, "a list of at most 80");
        field.resize(maps.size());
        for (std::size_t i = 0; i < maps.size(); ++i)
            Settings(field.parameters_of(i)).apply(maps[i].node, *origin);
    }

    void operator()(const ChoiceField& field) const {
        const auto word = std::ranges::find(field.choices, lower_case(text()));
        if (word == field.choices.end()) fail(fmt::format("one of {}", fmt::join(field.choices, ", ")));
        field.choose(word - field.choices.begin());
    }

    void operator()(std::uint64_t* field) const {
        const std::string digits = text();
        const auto [stop, error] = std::from_chars(digits.data(), digits.data() + digits.size(), *field);
        if (error != std::errc() || *stop != '\0') fail("a whole number from 0 to 2^64 - 1");
    }

    void operator()(std::vector<dvec2>* field) const {
        constexpr Range coordinate{-1e8, 1e8};
        field->clear();
        const std::vector<Reader> points = items(0, 1000, "a list of up to 1000 [east, north] points");
        const bool one_point = !points.empty() && points[0].node.IsScalar();
        for (const Reader& point : one_point ? std::vector{*this} : points) {
            const auto xy = point.items(2, 2, "made of [east, north] points");
            field->emplace_back(xy[0].number(coordinate), xy[1].number(coordinate));
        }
    }

    void operator()(std::vector<RectangleConfig>* field) const {
        constexpr Range side{64, max_image_side};
        field->clear();
        for (const Reader& level : items(0, 24, "a list of at most 24 levels")) {
            const auto v = level.items(4, 4, "made of [texel_m, columns, rows, blend_m]");
            field->push_back(
                {v[0].number({0.002, 4096}), v[1].whole(side), v[2].whole(side), v[3].number({0, 1e5})});
        }
    }

    void operator()(ColumnNames* field) const {
        if (!node.IsMap()) fail("a map such as {diameter_km: Diameter}");
        field->clear();
        for (const auto& entry : node) {
            const std::string ours = lower_case(Reader{key, entry.first, origin}.text());
            Reader{key, entry.second, origin}(&(*field)[ours]);
        }
    }

    void operator()(std::vector<DemConfig>* field) const {
        field->clear();
        for (const Reader& dem : node.IsSequence()
                                     ? items(0, most_dems, fmt::format("a list of at most {}", most_dems))
                                     : std::vector{*this}) {
            field->push_back(read_dem(dem.node, *origin));
        }
    }
};

}  // namespace

std::string Origin::at(const YAML::Mark& mark) const {
    return has_lines && !mark.is_null() ? fmt::format("{}:{}", name, mark.line + 1) : name;
}

void Origin::fail(const YAML::Node& node, std::string_view message) const {
    throw InputError("{}: {}", at(node.Mark()), message);
}

void read_value(const Parameter& parameter, const YAML::Node& node, const Origin& origin) {
    std::visit(Reader{parameter.key, node, &origin}, parameter.field);
}

DemConfig read_dem(const YAML::Node& node, const Origin& origin) {
    DemConfig dem;
    if (!node.IsMap()) {
        dem.file = Reader{"a DEM", node, &origin}.file();
        return dem;
    }
    std::set<std::string> seen;
    for (const auto& entry : node) {
        const std::string key = lower_case(trimmed(entry.first.Scalar()));
        if (!seen.insert(key).second) origin.fail(entry.first, fmt::format("'{}' is set twice", key));
        const Reader value{key, entry.second, &origin};
        const auto option = std::ranges::find(dem_options(), key, &DemOption::key);
        if (option != dem_options().end()) {
            dem.*option->field = key == "band" ? value.whole(option->range) : value.number(option->range);
        } else if (key == "file" || key == "stored") {
            (key == "file" ? dem.file : dem.stored) = value.file();
        } else {
            std::vector<std::string> keys{"file"};
            for (const DemOption& known : dem_options()) keys.emplace_back(known.key);
            origin.fail(entry.first, fmt::format("unknown DEM option '{}'; the nearest is '{}'", key,
                                                 nearest_word(key, keys)));
        }
    }
    if (dem.file.empty()) origin.fail(node, "a DEM needs a 'file'");
    return dem;
}

}  // namespace moonsite
