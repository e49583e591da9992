#include "moonsite/dem/label.h"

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
    const bool is_label = start.find("pds_version_id") != std::string::npos ||
                          start.find("<product_observational") != std::string::npos;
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
    Label label{parse_number(value_of(text, "scaling_factor")),
                parse_number(value_of(text, "offset")),
                std::string(value_of(text, "unit")),
                parse_number(value_of(text, "westernmost_longitude", "west_bounding_coordinate")),
                parse_number(value_of(text, "easternmost_longitude", "east_bounding_coordinate")),
                parse_number(value_of(text, "minimum_latitude", "south_bounding_coordinate")),
                parse_number(value_of(text, "maximum_latitude", "north_bounding_coordinate"))};
    if (label.west_deg && label.east_deg) {
        const double sense = value_of(text, "positive_longitude_direction") == "west" ? -1 : 1;
        *label.west_deg *= sense;
        *label.east_deg *= sense;
        if (label.east_deg <= label.west_deg) *label.east_deg += 360;
    }
    return label;
}

void check_label(const Label& label, const Georeference& georeference, const std::string& name) {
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
    throw InputError(
        "the label of {0} contradicts itself: its projection puts it round {1:.4f}, {2:.4f} with a pixel of "
        "{3}, which is not where its "
        "bounding coordinates are. If those are right, use --dem "
        "{0},west_deg={4},east_deg={5},south_deg={6},north_deg={7}",
        name, centre.latitude_deg, centre.longitude_deg, format_length(georeference.pixel_m()),
        label.west_deg.value_or(-180), label.east_deg.value_or(180), *label.south_deg, *label.north_deg);
}

}  // namespace moonsite
