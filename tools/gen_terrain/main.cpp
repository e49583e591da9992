#include "cli.h"
#include "moonsite/config/describe.h"
#include "moonsite/config/load.h"
#include "moonsite/core/error.h"
#include "moonsite/core/parallel.h"
#include "moonsite/site/generate.h"

using namespace moonsite;

int main(int argc, char** argv) {
    CLI::App app("Makes a site folder: terrain, atlas, meshes and catalogues.", "gen-terrain");
    ConfigSources sources;
    std::string config_file;
    std::string out = default_site;
    int threads = 0;
    bool reference = false;
    app.add_option("--preset", sources.preset, "mare (default), highland, south_pole or ct18b1")
        ->type_name("NAME");
    add_path(app, "--config", config_file, "A YAML file of settings");
    app.add_option("--set", sources.settings, "One setting; may be repeated")
        ->allow_extra_args(false)
        ->type_name("KEY=VALUE");
    app.add_option("--seed", sources.seed, "Chooses the statistical ground")->type_name("N");
    app.add_option("--site", sources.site,
                   "Degrees north and east (default: the finest DEM's centre, or Apollo 11)")
        ->type_name("LAT,LON");
    app.add_option("--dem", sources.dems, "A real elevation model; may be repeated")
        ->allow_extra_args(false)
        ->transform(native_path())
        ->type_name("FILE[,OPTION=VALUE]...");
    add_threads(app, threads);
    add_path(app, "--out", out, "The site folder (default output/site)");
    app.add_flag("--parameters", reference, "Print every setting, with its default and meaning");
    app.footer(
        "Examples:\n  gen-terrain --seed 7 --set rocks.cover=0.04\n  gen-terrain --dem NAC_DTM_APOLLO11.TIF "
        "--site 0.67409N,23.47298E");

    return run_command(app, argc, argv, [&] {
        sources.file = config_file;
        with_threads(threads, [&] {
            fmt::print("{}", reference ? parameter_reference()
                                       : summary_text(generate_site(load_config(sources), out)));
        });
        return 0;
    });
}
