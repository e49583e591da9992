#include "moonsite/dem/label.h"

#include "moonsite/config/dem_argument.h"
#include "moonsite/core/error.h"
#include "moonsite/core/text.h"
#include "moonsite/io/files.h"

namespace moonsite {
namespace {

/// In lower case; empty unless the file is a label.
std::string label_text(const fs::path& file) {
    if (!fs::is_regular_file(file)) return "";
    std::string text = lower_case(MappedFile(file).text().substr(0, 1 << 16));
    const std::string_view start = std::string_view(text).substr(0, 2048);
    const auto has = [&](const char* word) { return start.find(word) != std::string::npos; };
    const bool is_label = has("pds_version_id") || has("<product_observational") || has("= isiscube");
    return is_label ? text : "";
}

/// The first value of a PDS3 keyword or, failing that, of a PDS4 element, without quotes or unit.
std::string_view value_of(std::string_view text, std::string_view keyword, std::string_view element = "") {
    for (const std::string_view line : split(text, '\n')) {
        const bool is_keyword =
            line.starts_with(keyword) && trimmed(line.substr(keyword.size())).starts_with('=');
        if (!is_keyword && (element.empty() || line.find(element) == std::string_view::npos)) continue;
        std::string_view value = trimmed(line.substr(line.find(is_keyword ? '=' : '>') + 1));
        if (value.starts_with('"')) value.remove_prefix(1);
        return value.substr(0, value.find_first_of(" \"</"));
    }
    return {};
}

}  // namespace

Label read_label(const fs::path& file) {
    std::string text = label_text(file);
    for (const char* extension : {".LBL", ".lbl"}) {
        if (!text.empty()) break;
        text = label_text(fs::path(file).replace_extension(extension));
        if (text.find(lower_case(file.filename().string())) == std::string::npos) text.clear();
    }
    Label label;
    label.is_isis = text.find("= isiscube") != std::string::npos;
    if (!label.is_isis) {
        label.scale = parse_number(value_of(text, "scaling_factor"));
        label.offset = parse_number(value_of(text, "offset"));
        label.unit = value_of(text, "unit");
    }
    label.west_deg = parse_number(value_of(text, "westernmost_longitude", "west_bounding_coordinate"));
    label.east_deg = parse_number(value_of(text, "easternmost_longitude", "east_bounding_coordinate"));
    label.south_deg = parse_number(value_of(text, "minimum_latitude", "south_bounding_coordinate"));
    label.north_deg = parse_number(value_of(text, "maximum_latitude", "north_bounding_coordinate"));
    for (const char* keyword : {"dummy", "missing", "null", "core_null", "missing_constant",
                                "invalid_constant", "unknown_constant", "not_applicable_constant"}) {
        if (const auto value = parse_number(value_of(text, keyword, fmt::format("<{}>", keyword))))
            label.no_data.push_back(*value);
    }
    const bool is_westward = value_of(text, "positive_longitude_direction") == "west" ||
                             value_of(text, "longitudedirection") == "positivewest";
    if (const auto meridian =
            parse_number(value_of(text, label.is_isis ? "centerlongitude" : "center_longitude"));
        meridian && is_westward)
        label.corrected_meridian_deg = -*meridian;
    if (label.west_deg && label.east_deg) {
        if (is_westward)
            std::tie(label.west_deg, label.east_deg) = std::pair(-*label.west_deg, -*label.east_deg);
        // The two edges of a global grid are one meridian, give or take the rounding of its scale.
        constexpr double rounding_deg = 1e-3;
        const bool is_tall = label.north_deg.value_or(0) - label.south_deg.value_or(0) > 1;
        if (*label.east_deg <= *label.west_deg + (is_tall ? rounding_deg : 0)) *label.east_deg += 360;
    }
    return label;
}

void check_label(const Label& label, const Georeference& georeference, const DemConfig& dem) {
    if (!label.south_deg || !label.north_deg) return;
    const double height_deg = *label.north_deg - *label.south_deg;
    const Place centre = georeference.centre();
    // Only a cylindrical raster fills its bounding box; any other must at least have its centre in it.
    const double slack_deg = degrees(2 * georeference.pixel_m() / moon_radius_m);
    const double share = georeference.is_cylindrical() ? 0.02 : 0.5;
    bool agrees = std::abs(centre.latitude_deg - (*label.north_deg + *label.south_deg) / 2) <=
                  share * height_deg + slack_deg;
    if (georeference.is_cylindrical() && label.west_deg && label.east_deg) {
        const double off_deg =
            std::remainder(centre.longitude_deg - (*label.west_deg + *label.east_deg) / 2, 360);
        const double rows_deg = degrees(georeference.size().y * georeference.pixel_m() / moon_radius_m);
        agrees = agrees && std::abs(off_deg) <= share * (*label.east_deg - *label.west_deg) + slack_deg &&
                 std::abs(rows_deg - height_deg) < 0.3 * height_deg + slack_deg;
    }
    if (agrees) return;
    const std::string edges = fmt::format(
        "west_deg={},east_deg={},south_deg={},north_deg={}", label.west_deg.value_or(-180),
        label.east_deg.value_or(180), std::max(*label.south_deg, -90.0), std::min(*label.north_deg, 90.0));
    throw InputError(
        "the label of {} contradicts itself: its projection puts it round {:.4f}, {:.4f} with a pixel of {}, "
        "which is "
        "not where its bounding coordinates are. If those are right, {}",
        dem.file.string(), centre.latitude_deg, centre.longitude_deg, format_length(georeference.pixel_m()),
        georeference.is_cylindrical() ? "use " + dem_argument(dem, edges) : "mend its projection");
}

dvec2 label_slip_px(const Label& label, const Georeference& georeference) {
    constexpr double tolerance_px = 0.1;
    constexpr double most_slip_px = 2;
    if (!georeference.is_cylindrical() || !label.west_deg || !label.east_deg || !label.south_deg ||
        !label.north_deg)
        return dvec2(0);
    const dvec2 size = georeference.size();
    const double middle_deg = (*label.west_deg + *label.east_deg) / 2;
    const std::vector<dvec2> ends =
        georeference.pixels_of(std::array{direction_of({*label.north_deg, middle_deg}),
                                          direction_of({*label.south_deg, middle_deg})},
                               size.x / 2);

    // Bounds run round the outer pixels' edges or through their centres. Either way they share the centre.
    const double spare_rows = size.y - std::abs(ends[1].y - ends[0].y);
    const bool fits = std::abs(spare_rows) < tolerance_px || std::abs(spare_rows - 1) < tolerance_px;
    const dvec2 slip = (ends[0] + ends[1] - size) / 2.0;
    const dvec2 in_halves = glm::round(2.0 * slip) / 2.0;
    const bool is_slip =
        glm::distance(slip, in_halves) < tolerance_px && glm::length(in_halves) <= most_slip_px;
    return fits && is_slip ? in_halves : dvec2(0);
}

}  // namespace moonsite
