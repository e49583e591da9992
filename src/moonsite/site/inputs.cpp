#include "moonsite/site/inputs.h"

#include <fmt/ranges.h>

#include "moonsite/config/address.h"
#include "moonsite/config/load.h"
#include "moonsite/core/error.h"
#include "moonsite/core/text.h"
#include "moonsite/dem/sources/entries.h"
#include "moonsite/io/program.h"

namespace moonsite {
namespace {

/// Lets the user's own DEMs settle the site's place and path, if those wait for a DEM.
void locate_site(Config& config) {
    const bool in_map_coordinates = !config.site.dem_position.empty() || !config.rover.dem_waypoints.empty();
    if (config.site.chosen && !in_map_coordinates) return;
    const std::vector<DemConfig> all = config.dems;
    const bool has_auto =
        std::erase_if(config.dems, [](const DemConfig& dem) { return is_auto(dem.file); }) > 0;
    if (std::ranges::any_of(config.dems, [](const DemConfig& dem) { return dem.stored.empty(); })) {
        void* entry = plugin_entry("sources", "moonsite_locate_site");
        reinterpret_cast<decltype(&moonsite_locate_site)>(entry)(config);
    } else if (has_auto && in_map_coordinates) {
        throw InputError(
            "site.dem_position and rover.dem_waypoints need a DEM of your own, and not only auto");
    }
    config.dems = all;
}

std::string range_text(double least_m, double most_m) {
    const std::string least = format_length(least_m);
    return least == format_length(most_m) ? least : least + " to " + format_length(most_m);
}

std::string list_lines(const ListSummary& list) {
    std::string text = fmt::format(
        "List     {}: {} {}{} read, {} wide, {} from the site, round [{:.0f}, {:.0f}]\n         columns {}",
        list.file.filename().string(), list.kept, name_of(list.kind), list.kept == 1 ? "" : "s",
        range_text(list.smallest_m, list.largest_m), range_text(list.nearest_m, list.furthest_m),
        list.middle.x, list.middle.y, fmt::join(list.columns_read, ", "));
    if (!list.columns_left_out.empty())
        text += fmt::format("; left out: {}", fmt::join(list.columns_left_out, ", "));
    for (const auto& [reason, count] : list.rows_left_out)
        text += fmt::format("\n         left out {} row{} {}", count, count == 1 ? "" : "s", reason);
    return text + "\n";
}

}  // namespace

void gather_inputs(Config& config, const DownloadNotice& notice) {
    download_urls(config, notice);
    if (config.preset_source == PresetSource::open ||
        std::ranges::any_of(config.dems, is_auto, &DemConfig::file))
        locate_site(config);
    choose_soil(config);
    download_public_maps(config, notice);

    // The site will hold its own copies, and is the same wherever they came from.
    config.download_mirror.clear();
    config.asked.erase("download_mirror");
}

std::vector<ListSummary> store_lists(Config& config, const fs::path& folder) {
    FeatureConfig& features = config.features;
    std::vector<ListSummary> summaries;
    for (const FeatureKind kind : {FeatureKind::craters, FeatureKind::rocks}) {
        fs::path& file = kind == FeatureKind::craters ? features.craters : features.rocks;
        if (file.empty()) continue;
        const FeatureList list = read_feature_list(config, kind);
        file = folder / fmt::format("own_{}s.csv", name_of(kind));
        write_file(file, {bytes_of(feature_list_csv(list))});
        summaries.push_back(list.summary);
    }
    // These describe the user's files, and not the copies.
    features.crater_columns.clear();
    features.rock_columns.clear();
    features.decimal_mark = DecimalMark::unknown;
    features.lists_of_format_1.clear();
    for (const char* key : {"features.crater_columns", "features.rock_columns", "features.decimal_mark"})
        config.asked.erase(key);
    return summaries;
}

std::string input_lines(const Config& config, const std::vector<ListSummary>& lists) {
    std::string text;
    if (config.preset_source == PresetSource::by_place) {
        text = fmt::format("Soil     {}, chosen by the place; --preset chooses another\n",
                           config.preset == "south_pole" ? "polar highland" : config.preset);
    }
    for (const ListSummary& list : lists) text += list_lines(list);
    return text;
}

}  // namespace moonsite
