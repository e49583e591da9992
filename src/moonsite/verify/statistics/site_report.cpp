#include "moonsite/verify/statistics/site_report.h"

#include <fmt/format.h>

#include "moonsite/core/parallel.h"
#include "moonsite/core/text.h"
#include "moonsite/levels/preview.h"
#include "moonsite/site/catalogues.h"
#include "moonsite/verify/report/html.h"
#include "moonsite/verify/statistics/counts.h"
#include "moonsite/verify/statistics/dem_fidelity.h"
#include "moonsite/verify/statistics/fidelity.h"
#include "moonsite/verify/statistics/history.h"
#include "moonsite/verify/statistics/landscape.h"
#include "moonsite/verify/statistics/presence.h"
#include "moonsite/verify/statistics/slopes.h"
#include "moonsite/verify/statistics/spectrum.h"

namespace moonsite {
namespace {

std::string introduction(const Terrain& terrain, const std::vector<Check>& checks) {
    const Config& config = terrain.config();
    std::string html =
        fmt::format("<p>Preset {}, seed {}, at {}, {}. <b class=\"{}</b></p>\n", config.preset, config.seed,
                    config.site.latitude_deg, config.site.longitude_deg,
                    any_failed(checks) ? "fail\">Some checks fail." : "pass\">No check fails.");
    html += "<p>";
    for (const StoredDem& dem : terrain.dems()) {
        html += fmt::format("Measured: {} down to {}, over {} by {}. ", escape_html(dem.facts().name),
                            format_length(dem.facts().resolution_m),
                            format_length(dem.facts().footprint.size().x),
                            format_length(dem.facts().footprint.size().y));
    }
    html += terrain.dems().empty() ? "All of this ground is statistical."
                                   : "Finer detail, rocks and the ground beyond are statistical.";
    return html +
           " The <i>atlas</i> and <i>catalogue</i> are the delivered files. Where they are too small to "
           "decide, the terrain <i>function</i>, "
           "to which A15b and A15c hold them, is sampled further out. Open a check to see all its "
           "measurements.</p>\n";
}

std::string relief_figures(const Atlas& atlas) {
    std::string figures;
    const std::size_t count = std::min<std::size_t>(atlas.levels.size(), 4);
    for (std::size_t i = 0; i < count; ++i) {
        const Level& level =
            atlas.levels[i * (atlas.levels.size() - 1) / std::max<std::size_t>(count - 1, 1)];
        const Image image = shaded_relief(atlas, level, 576);
        figures += figure_html(image, fmt::format("The {} level, {} across", format_length(level.texel_m),
                                                  format_length(image.width * level.texel_m)));
    }
    return figures;
}

}  // namespace

SiteReport check_site(const Site& site) {
    const Terrain terrain = site.terrain();
    const Config& config = site.config();
    Atlas atlas;
    std::vector<CatalogueRow> craters;
    std::vector<CatalogueRow> rocks;
    Check catalogues;
    std::vector<Check> landscape;
    // Decoding the atlas takes one thread, so the checks that do without it run meanwhile.
    in_parallel(
        {[&] { atlas = site.atlas(); },
         [&] {
             for (const auto& [name, hash] : site.manifest().files) site.file(name);
             craters =
                 read_catalogue(site.folder() / catalogue_name(FeatureKind::craters), FeatureKind::craters);
             rocks = read_catalogue(site.folder() / catalogue_name(FeatureKind::rocks), FeatureKind::rocks);
             catalogues = check_catalogues(terrain, site);
             landscape = check_landscape(config, terrain);
         }});

    const std::vector<Core> cores = cut_cores(terrain, atlas);
    const Counts crater_counts = check_counts(FeatureKind::craters, config, terrain, atlas.levels, craters);
    const Counts rock_counts = check_counts(FeatureKind::rocks, config, terrain, atlas.levels, rocks);
    const Spectrum spectrum = check_spectrum(terrain, cores);
    std::vector<Check> checks{crater_counts.check,
                              check_craters_present(cores, craters, terrain.craters()),
                              rock_counts.check,
                              check_rocks_present(cores, rocks, atlas, terrain),
                              check_rock_law(config.rocks, terrain.rocks()),
                              spectrum.bands,
                              spectrum.hurst,
                              check_slope("A14b", 1, 0.01, terrain, cores),
                              check_slope("A14c", 750, 0.03, terrain, cores),
                              check_quantisation(atlas),
                              check_levels(terrain, atlas),
                              catalogues,
                              check_dems(terrain, atlas)};
    for (const std::vector<Check>& more : {landscape, check_history(config, terrain, craters)})
        checks.insert(checks.end(), more.begin(), more.end());

    const auto sizes = [](const char* title, const Counts& counts) {
        return plot_svg({title, "diameter, m", "per m² and octave of size", counts.series});
    };
    const std::string plots = plot_svg(spectrum.plot) + plot_svg(slope_plot(terrain, cores)) +
                              sizes("Crater sizes", crater_counts) + sizes("Rock sizes", rock_counts);
    return {checks, page_html("Moonsite: site statistics",
                              introduction(terrain, checks) + checks_html(checks) +
                                  "<h2>Laws and measurements</h2>\n" + gallery_html(plots) +
                                  "<h2>Shaded relief, decoded from the atlas</h2>\n" +
                                  gallery_html(relief_figures(atlas)))};
}

}  // namespace moonsite
