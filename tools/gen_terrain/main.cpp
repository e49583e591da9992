#include "cli.h"
#include "moonsite/config/describe.h"
#include "moonsite/config/load.h"
#include "moonsite/config/places.h"
#include "moonsite/core/error.h"
#include "moonsite/core/parallel.h"
#include "moonsite/site/generate.h"

using namespace moonsite;

namespace {

/// An empty value is usually a shell variable that was never set.
CLI::Option* add_value(CLI::App& app, const std::string& name, std::string& value, const std::string& form,
                       const std::string& help) {
    const auto not_empty = [](const std::string& text) { return text.empty() ? "the value is empty" : ""; };
    return app.add_option(name, value, help)->check(not_empty)->type_name(form);
}

void add_rasters(CLI::App& app, const std::string& name, std::vector<std::string>& rasters,
                 const std::string& help) {
    app.add_option(name, rasters, help)
        ->allow_extra_args(false)
        ->transform(native_path())
        ->type_name("FILE|URL|auto[,OPTION=VALUE]...");
}

/// At once, for a download may be long.
void announce(const std::string& lines) {
    fmt::print("{}", lines);
    static_cast<void>(std::fflush(stdout));
}

}  // namespace

int main(int argc, char** argv) {
    CLI::App app("Makes a site folder: terrain, atlas, meshes and catalogues.", "gen-terrain");
    ConfigSources sources;
    std::string config_file;
    std::string out = default_site;
    Overwrite overwrite{};
    int threads = 0;
    bool lists_parameters = false;
    bool lists_places = false;
    add_value(app, "--preset", sources.preset, "NAME",
              "mare, highland, south_pole or ct18b1 (default: the place's own soil)");
    add_path(app, "--config", config_file, "A YAML file of settings");
    app.add_option("--set", sources.settings, "One setting; may be repeated")
        ->allow_extra_args(false)
        ->type_name("KEY=VALUE");
    add_value(app, "--seed", sources.seed, "N", "Chooses the statistical ground");
    add_value(app, "--site", sources.site, "LAT,LON|NAME",
              "Degrees north and east, or a name (default: the finest DEM's centre, or Apollo 11)");
    add_rasters(app, "--dem", sources.dems, "A real elevation model; may be repeated");
    add_rasters(app, "--albedo", sources.albedo, "A real albedo mosaic; may be repeated");
    add_threads(app, threads);
    add_path(app, "--out", out, "The site folder (default output/site)");
    add_force(app, overwrite);
    app.add_flag("--parameters", lists_parameters, "Print every setting, with its default and meaning");
    app.add_flag("--places", lists_places, "Print every place that --site knows by name");
    app.footer(
        "Examples:\n  gen-terrain --seed 7 --set rocks.cover=0.04\n  gen-terrain --site Shackleton --dem "
        "auto\n"
        "  gen-terrain --dem NAC_DTM_APOLLO11.TIF --site 0.67409N,23.47298E");

    return run_command(app, argc, argv, [&] {
        sources.file = config_file;
        if (lists_parameters) fmt::print("{}", parameter_reference());
        if (lists_places) fmt::print("{}", places_text());
        if (lists_parameters || lists_places) return 0;
        with_threads(threads, [&] {
            fmt::print("{}", summary_text(generate_site(load_config(sources), out, overwrite, announce)));
        });
        return 0;
    });
}
