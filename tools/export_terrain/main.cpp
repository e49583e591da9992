#include "cli.h"
#include "moonsite/core/error.h"
#include "moonsite/core/parallel.h"
#include "moonsite/core/text.h"
#include "moonsite/export/run.h"

using namespace moonsite;

namespace {

/// An option that sets `value` to one of `choices`, by its word in any case.
template <class Choice, class Value>
void add_choice(CLI::App& app, const char* name, Value& value, const Choices<Choice>& choices,
                const char* help) {
    std::vector<std::string> words;
    for (const auto& choice : choices) words.push_back(choice.first);
    const auto choose = [&value, choices](const std::string& given) {
        for (const auto& [word, choice] : choices) {
            if (word == given) value = choice;
        }
    };
    app.add_option_function<std::string>(name, choose, help)
        ->transform(CLI::IsMember(words, CLI::ignore_case));
}

void add_options(CLI::App& app, ExportRequest& request) {
    const auto length = [&](const char* name, std::optional<double>& value, const char* help) {
        const auto parse = [name, &value](const std::string& text) { value = number_option(text, name); };
        app.add_option_function<std::string>(name, parse, help)->type_name("M");
    };
    const auto parse_window = [&](const std::string& text) {
        const std::vector<double> corners = parse_numbers(text, 4, "--window X0,Y0,X1,Y1");
        request.window = {{corners[0], corners[1]}, {corners[2], corners[3]}};
    };
    add_choice(app, "--layer", request.layer, export_layers(), "What to write (default height)");
    add_choice(app, "--format", request.format, export_formats(), "By default, from the extension");
    app.add_option_function<std::string>("--window", parse_window,
                                         "Metres east and north of the site (default 256 m square)")
        ->type_name("X0,Y0,X1,Y1");
    length("--resolution", request.resolution_m, "Pixel size in metres (default 0.125)");
    add_choice<GDALDataType>(app, "--type", request.type,
                             {{"float32", GDT_Float32}, {"float64", GDT_Float64}},
                             "By default float32, unless that is too coarse");
    app.add_option("--crs", request.crs, "Another map of the Moon, such as IAU_2015:30135")->type_name("CRS");
    add_path(app, "--like", request.like, "A raster whose CRS and pixels to use");
    add_choice<Engine>(app, "--engine", request.engine,
                       {{"unreal", Engine::unreal}, {"unity", Engine::unity}, {"none", Engine::none}},
                       "Whose sizes a PNG or RAW takes (default unity for .raw, else unreal)");
    length("--min-diameter", request.min_diameter_m,
           "Smallest feature in a catalogue, or smallest separate rock");
    length("--max-error", request.max_error_m,
           "Of a mesh, in height (default 8 % of the resolution; 0 keeps every texel)");
    add_choice<RockStyle>(
        app, "--rocks", request.rocks,
        {{"surface", RockStyle::surface}, {"separate", RockStyle::separate}, {"none", RockStyle::none}},
        "In the surface (default), as closed meshes, or left out");
    add_choice<bool>(app, "--props", request.props, {{"all", true}, {"none", false}},
                     "Whether meshes and worlds hold the props in the window (default all)");
    app.add_option("--time", request.time,
                   "UTC, morning, noon, evening or night; for illumination also START/END[/STEP]")
        ->type_name("WHEN");
    add_choice<Horizon>(
        app, "--horizon", request.horizon,
        {{"measured", Horizon::measured}, {"statistical", Horizon::statistical}},
        "Whether illumination may rest on invented ground (default measured, on a site with a DEM)");
    app.add_flag("--relative-paths", request.relative_paths,
                 "A MuJoCo world that can be moved, but not included by a model that sets meshdir");
    app.add_option("--shard", request.shard, "Write part K of N as tiles in the folder --out")
        ->type_name("K/N");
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
        with_threads(threads, [&] { fmt::print("{}\n", describe(run_export(Site(site), request))); });
        return 0;
    });
}
