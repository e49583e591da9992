#include "cli.h"
#include "moonsite/core/error.h"
#include "moonsite/core/parallel.h"
#include "moonsite/core/text.h"
#include "moonsite/export/csv.h"
#include "moonsite/export/geotiff.h"
#include "moonsite/site/site.h"

using namespace moonsite;

namespace {

struct Request {
    std::string site;
    std::string layer = "height";
    std::string window = "-128,-128,128,128";
    std::string resolution = "0.125";
    std::string min_diameter = "0";
    std::string format;
    std::string type;
    std::string out;
};

void require_format(const Request& request, const std::string& format,
                    std::initializer_list<std::string_view> extensions) {
    const std::string extension = lower_case(fs::path(request.out).extension().string());
    if (request.format.empty() ? std::ranges::count(extensions, extension) == 0 : request.format != format) {
        throw InputError("the {} layer is written as {}: end --out in {}, or give --format {}", request.layer,
                         format, *extensions.begin(), format);
    }
}

std::string export_layer(const Request& request) {
    const std::vector<double> corners = parse_numbers(request.window, 4, "--window X0,Y0,X1,Y1");
    const Bounds window{{corners[0], corners[1]}, {corners[2], corners[3]}};
    const Site site(request.site);
    site.refuse_as_output(request.out);
    const auto layer = std::ranges::find(raster_layers(), request.layer, &RasterLayer::name);
    if (layer == raster_layers().end()) {
        require_format(request, "csv", {".csv"});
        const FeatureKind kind = request.layer == "craters" ? FeatureKind::craters : FeatureKind::rocks;
        const double min_diameter_m = number_option(request.min_diameter, "--min-diameter");
        return fmt::format("{} {}", export_csv(site.terrain(), kind, window, min_diameter_m, request.out),
                           request.layer);
    }
    require_format(request, "geotiff", {".tif", ".tiff"});
    if (request.min_diameter != "0")
        throw InputError("--min-diameter applies only to the craters and rocks layers");
    const Region region = region_of(window, number_option(request.resolution, "--resolution"));
    Precision precision = Precision::automatic;
    if (!request.type.empty())
        precision = request.type == "float32" ? Precision::float32 : Precision::float64;
    const std::string type = export_geotiff(site.terrain(), *layer, region, precision, request.out);
    return fmt::format("{}, {} x {} pixels of {} m, {}", request.layer, region.window.width,
                       region.window.height, region.grid.texel_m, type);
}

}  // namespace

int main(int argc, char** argv) {
    CLI::App app("Writes a site's terrain, for any window, as a GeoTIFF or a CSV catalogue.",
                 "export-terrain");
    Request request;
    int threads = 0;
    std::vector<std::string> layers{"craters", "rocks"};
    for (const RasterLayer& layer : raster_layers()) layers.emplace(layers.end() - 2, layer.name);
    add_site(app, request.site);
    app.add_option("--layer", request.layer, "What to write (default height)")
        ->transform(CLI::IsMember(layers, CLI::ignore_case));
    app.add_option("--window", request.window, "Metres east and north of the site (default 256 m square)")
        ->type_name("X0,Y0,X1,Y1");
    app.add_option("--resolution", request.resolution, "Pixel size in metres (default 0.125)")
        ->type_name("M");
    app.add_option("--min-diameter", request.min_diameter, "Smallest feature in a catalogue, in metres")
        ->type_name("M");
    app.add_option("--format", request.format, "By default, from the extension")
        ->transform(CLI::IsMember({"geotiff", "csv"}, CLI::ignore_case));
    app.add_option("--type", request.type, "By default float32, unless that is too coarse")
        ->transform(CLI::IsMember({"float32", "float64"}, CLI::ignore_case));
    add_threads(app, threads);
    add_path(app, "--out", request.out, "The file to write")->required();
    app.footer(
        "Examples:\n  export-terrain --window -500,-500,500,500 --resolution 0.25 --out height.tif\n"
        "  export-terrain --layer rocks --min-diameter 0.3 --out rocks.csv");

    return run_command(app, argc, argv, [&] {
        with_threads(threads, [&] { fmt::print("Wrote {}: {}\n", request.out, export_layer(request)); });
        return 0;
    });
}
