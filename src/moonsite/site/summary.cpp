#include "moonsite/site/summary.h"

#include <fmt/format.h>

#include "moonsite/core/text.h"

namespace moonsite {

std::string site_summary(const Terrain& terrain, const Layout& layout, const FeatureCounts& counts) {
    const Config& config = terrain.config();
    std::string text = fmt::format(
        "Site     {}, seed {}, at {:.5f}, {:.5f}; origin {:.2f} m above the sphere\n", config.preset,
        config.seed, config.site.latitude_deg, config.site.longitude_deg, terrain.frame().origin_height_m());
    const Bounds reach = layout.levels.back().bounds();
    bool real_horizon = false;
    for (std::size_t i = 0; i < terrain.dems().size(); ++i) {
        const StoredDem& dem = terrain.dems()[i];
        const DemFacts& facts = dem.facts();
        const Bounds& box = facts.footprint;
        text += fmt::format(
            "DEM      {}: {}\n         pixel {}, heights {:.1f} to {:.1f} m; covers x {} to {}, y {} to {}\n",
            facts.name, facts.reading, format_length(facts.pixel_m), facts.lowest_m, facts.highest_m,
            format_length(box.min.x), format_length(box.max.x), format_length(box.min.y),
            format_length(box.max.y));
        text += fmt::format("         resolves {}, and statistical detail starts there",
                            format_length(facts.resolution_m));
        if (i > 0)
            text += fmt::format("; lies {:+.1f} m from the coarser ground, which is bent to meet it",
                                terrain.dem_offsets_m()[i]);
        text += dem.touches({0, 0}, 0) ? "\n" : "; it has no data at the site itself\n";
        real_horizon = real_horizon || box.contains(reach);
    }
    text += fmt::format(
        "Levels   {}, texels of {} to {}, out to {}; the horizon is {}\n", layout.levels.size(),
        format_length(layout.levels.front().texel_m), format_length(layout.levels.back().texel_m),
        format_length(std::min(reach.size().x, reach.size().y) / 2), real_horizon ? "real" : "synthetic");
    if (layout.dropped_levels > 0) {
        text += fmt::format(
            "         the finest {} left out, for the atlas cannot hold so long a path; lower levels.quality "
            "to keep more\n",
            layout.dropped_levels == 1 ? "is" : fmt::format("{} are", layout.dropped_levels));
    }
    return text + fmt::format("Atlas    {} x {}; {} craters and {} rocks catalogued\n", layout.atlas_size.x,
                              layout.atlas_size.y, counts.craters, counts.rocks);
}

}  // namespace moonsite
