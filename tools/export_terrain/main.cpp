#include "cli.h"
#include "moonsite/core/error.h"
#include "moonsite/core/parallel.h"
#include "moonsite/export/options.h"
#include "moonsite/export/run.h"

using namespace moonsite;

namespace {

void add_options(CLI::App& app, ExportRequest& request) {
    for (const ExportOption& option : export_options()) {
        const auto set = [&](const std::string& text) { option.set(request, text); };
        if (option.kind == OptionKind::flag) {
            app.add_flag_callback(option.name, [set] { set("true"); }, option.help);
            continue;
        }
        CLI::Option* added = app.add_option_function<std::string>(option.name, set, option.help);
        added->type_name(option.form);
        if (option.kind == OptionKind::path) added->transform(native_path());
    }
    add_path(app, "--out", request.out, "The file to write");
    add_force(app, request.overwrite);
}

}  // namespace

int main(int argc, char** argv) {
    CLI::App app("Writes a site's terrain, for any window, as a raster, catalogue, mesh or simulator world.",
                 "export-terrain");
    std::string site;
    ExportRequest request;
    std::string mosaic;
    int threads = 0;
    add_site(app, site);
    add_options(app, request);
    add_path(app, "--check", mosaic, "Report missing or mismatched tiles in a folder of shards")
        ->excludes("--out");
    add_threads(app, threads);
    app.footer(
        "Examples:\n  export-terrain --window -500,-500,500,500 --resolution 0.25 --out height.tif\n"
        "  export-terrain --layer rocks --min-diameter 0.3 --out rocks.csv\n"
        "  export-terrain --max-error 0.02 --out ground.glb\n"
        "  export-terrain --format gazebo --time noon --out world\n"
        "  export-terrain --window -2000,-2000,2000,2000 --shard 1/4 --out tiles");

    return run_command(app, argc, argv, [&] {
        if (!mosaic.empty()) {
            const MosaicReport report = check_mosaic(mosaic);
            fmt::print("{}\n", describe(report));
            return report.is_sound() ? 0 : exit_check_failed;
        }
        if (request.out.empty()) throw InputError("--out is required (see --help)");
        with_threads(threads,
                     [&] { fmt::print("{}\n", describe(run_export(LoadedSite(Site(site)), request))); });
        return 0;
    });
}
