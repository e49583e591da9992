#include "moonsite/site/summary.h"

#include <fmt/ranges.h>

#include "moonsite/core/error.h"
#include "moonsite/core/text.h"

namespace moonsite {
namespace {

std::string dem_lines(const DemSummary& dem, bool is_coarsest) {
    const DemFacts& facts = dem.facts;
    const Bounds& box = facts.footprint;
    std::string text = fmt::format(
        "DEM      {}: {}\n         pixel {}, heights {:.1f} to {:.1f} m; covers x {} to {}, y {} to {}\n",
        facts.name, facts.reading, format_length(facts.pixel_m), facts.lowest_m, facts.highest_m,
        format_length(box.min.x), format_length(box.max.x), format_length(box.min.y),
        format_length(box.max.y));
    text += fmt::format("         resolves {}, and statistical detail starts there",
                        format_length(facts.resolution_m));
    if (!is_coarsest)
        text +=
            fmt::format("; lies {:+.1f} m from the coarser ground, which is bent to meet it", dem.offset_m);
    return text + (dem.has_site ? "\n" : "; it has no data at the site itself\n");
}

std::string level_lines(const SiteSummary& summary) {
    const Layout& layout = summary.layout;
    const Bounds reach = layout.levels.back().bounds();
    std::string text = fmt::format(
        "Levels   {}, texels of {} to {}, out to {}; the horizon is {}\n", layout.levels.size(),
        format_length(layout.levels.front().texel_m), format_length(layout.levels.back().texel_m),
        format_length(std::min(reach.size().x, reach.size().y) / 2), name_of(horizon_of(summary.ground)));
    if (layout.dropped_levels > 0) {
        text += fmt::format("         the finest {} left out, for the atlas cannot hold so long a path\n",
                            layout.dropped_levels == 1 ? "is" : fmt::format("{} are", layout.dropped_levels));
    }
    if (layout.is_narrowed) {
        text += fmt::format("         narrowed to a levels.quality of {:.2g}, so that the finest fit\n",
                            layout.quality);
    }
    if (layout.far_viewpoints > 0) {
        text += fmt::format(
            "         {} of the places and points of flights lie too far from the path for the finest\n",
            layout.far_viewpoints);
    }
    return text + fmt::format("Atlas    {} x {}; {} craters and {} rocks catalogued\n", layout.atlas_size.x,
                              layout.atlas_size.y, summary.craters, summary.rocks);
}

std::string prop_lines(const PropSummary& prop, std::size_t number) {
    std::string text =
        fmt::format("Prop {:<3} {}: {} wide, {} long and {} high, {} triangles, at {:.2f}, {:.2f}\n", number,
                    prop.name, format_length(prop.size_m.x), format_length(prop.size_m.y),
                    format_length(prop.size_m.z), prop.triangles, prop.position_m.x, prop.position_m.y);
    for (const std::string& notice : prop.notices) text += fmt::format("         {}\n", notice);
    return text;
}

std::string caution_lines(const SiteSummary& summary) {
    const Cautions& cautions = summary.cautions;
    std::string text;
    for (std::size_t i = 0; i < cautions.pads.size(); ++i) {
        constexpr double level_enough_deg = 5;
        const auto& [position, tilt_deg] = cautions.pads[i];
        text += fmt::format("Pad {:<4} at {:.2f}, {:.2f} is tilted {:.1f} degrees{}\n", i + 1, position.x,
                            position.y, tilt_deg,
                            tilt_deg > level_enough_deg
                                ? "; a pad is cleared but not levelled, so move it if that is too steep"
                                : "");
    }
    if (const auto& off = cautions.off_dem) {
        std::vector<std::size_t> numbers = off->waypoints;
        for (std::size_t& number : numbers) ++number;
        text += fmt::format("Caution  {} of the rover's path is outside {}, on coarser or statistical ground",
                            format_length(off->length_m), off->dem);
        if (!numbers.empty())
            text += fmt::format(": waypoint{} {}", numbers.size() == 1 ? "" : "s", fmt::join(numbers, ", "));
        text += "\n";
    }
    for (const auto& [prop, angle_deg] : cautions.leans) {
        text += fmt::format("Caution  prop {}, {}, leans by {:.0f} degrees; move it if that is too steep\n",
                            prop + 1, summary.props.at(prop).name, angle_deg);
    }
    for (const auto& [prop, position] : cautions.collisions) {
        text += fmt::format("Caution  the rover's path runs into prop {}, {}, at {:.2f}, {:.2f}\n", prop + 1,
                            summary.props.at(prop).name, position.x, position.y);
    }
    return text;
}

std::string time_line(const std::vector<Lap>& laps) {
    std::string text;
    double total = 0;
    for (const auto& [stage, seconds] : laps) {
        text += fmt::format("{}{} {:.2f} s", text.empty() ? "" : ", ", stage, seconds);
        total += seconds;
    }
    return fmt::format("Time     {}; {:.2f} s in all\n", text, total);
}

}  // namespace

SiteSummary summarise(const Terrain& terrain) {
    SiteSummary summary{.config = terrain.config(), .origin_height_m = terrain.frame().origin_height_m()};
    for (std::size_t i = 0; i < terrain.dems().size(); ++i) {
        const StoredDem& dem = terrain.dems()[i];
        summary.dems.push_back({dem.facts(), terrain.dem_offsets_m()[i], dem.touches({0, 0}, 0)});
    }
    for (const StoredDem& mosaic : terrain.mosaics()) summary.mosaics.push_back(mosaic.facts());
    summary.listed_in_dems = terrain.craters().listed_in_dems();
    summary.ground = measured_ground(terrain.dems());
    return summary;
}

std::string summary_text(const SiteSummary& summary) {
    const Config& config = summary.config;
    std::string text = fmt::format(
        "Site     {}, seed {}, at {:.5f}, {:.5f}; origin {:.2f} m above the sphere\n", config.preset,
        config.seed, config.site.latitude_deg, config.site.longitude_deg, summary.origin_height_m);
    text += input_lines(config, summary.lists);
    for (std::size_t i = 0; i < summary.dems.size(); ++i) text += dem_lines(summary.dems[i], i == 0);
    if (!summary.dems.empty()) text += fmt::format("Ground   round the site, {}\n", describe(summary.ground));
    if (summary.listed_in_dems > 0) {
        text += fmt::format(
            "         a DEM has {} of the listed craters already: labelled, and not dug unless "
            "craters.listed_on_dems=dig\n",
            summary.listed_in_dems);
    }
    for (const DemFacts& mosaic : summary.mosaics)
        text += fmt::format("Albedo   {}: {}; pixel {}\n", mosaic.name, mosaic.reading,
                            format_length(mosaic.pixel_m));
    text += level_lines(summary);
    for (std::size_t i = 0; i < summary.props.size(); ++i) text += prop_lines(summary.props[i], i + 1);
    return text + caution_lines(summary) + time_line(summary.times) +
           fmt::format("Wrote    {}\n", summary.folder.string()) + describe(summary.kept_edits);
}

}  // namespace moonsite
