#include "cli.h"
#include "moonsite/core/error.h"
#include "moonsite/core/png.h"
#include "moonsite/core/staging.h"
#include "moonsite/core/text.h"
#include "moonsite/openspace/install.h"
#include "moonsite/render/viewer.h"
#include "moonsite/site/sky_table.h"

using namespace moonsite;

namespace {

struct Request {
    std::string site;
    std::string view = "T01";
    std::string time;
    std::string size = "1280x720";
    std::string user_dir;
    std::string name = default_bundle_name;
    std::string sky;
    std::string out;
};

ivec2 parse_size(const std::string& text) {
    const std::string lower = lower_case(text);
    const auto sides = split(lower, 'x');
    const dvec2 size(parse_number(sides.front()).value_or(0), parse_number(sides.back()).value_or(0));
    if (sides.size() != 2 || size != glm::clamp(glm::floor(size), 1.0, static_cast<double>(max_image_side))) {
        throw InputError("--size must be WxH, each a whole number from 1 to {}, not '{}'", max_image_side,
                         text);
    }
    return size;
}

void render(const Request& request, const fs::path& user_dir) {
    const RenderSettings settings{.size = parse_size(request.size)};
    const std::optional<Instant> time =
        request.time.empty() ? std::nullopt : std::optional(parse_utc(request.time));
    const fs::path out = request.out.empty() ? "output" : request.out;
    const bool all = lower_case(request.view) == "all";
    const bool to_file = lower_case(out.extension().string()) == ".png";
    if (to_file ? all : out.has_extension() && !fs::is_directory(out))
        throw InputError("--out must be a folder, or a .png file for one view");

    Viewer viewer(user_dir, BundleNames(request.name));
    Renderer renderer(settings);
    for (std::string id : all ? viewer.ids() : std::vector{request.view}) {
        const SceneState scene = viewer.scene(id, time);
        id[0] = 'T';
        const fs::path file = to_file ? out : out / (id + ".png");
        replace_file(file, Png(renderer.draw(scene).displayed()).pieces());
        fmt::print("Wrote {}: {} at {} UTC\n", file.string(), id, format_utc(scene.time));
    }
}

}  // namespace

int main(int argc, char** argv) {
    CLI::App app(
        "Draws a site's views without OpenSpace, from the assets and shaders that OpenSpace would run.",
        "render-view");
    Request request;
    add_site(app, request.site);
    app.add_option("--view", request.view, "T01 (default) to T19, or all")->type_name("ID");
    app.add_option("--time", request.time, "In place of the view's own")->type_name("UTC");
    app.add_option("--size", request.size, "In pixels (default 1280x720)")->type_name("WxH");
    add_path(app, "--user-dir", request.user_dir,
             "Draw what is installed there, in place of the site folder");
    app.add_option("--name", request.name, "As given to make-assets")->type_name("NAME");
    add_path(app, "--out", request.out, "A .png file, or a folder (default output)");
    app.add_option("--sky", request.sky, "Print the Sun and Earth as JSON; or as CSV for START/END/STEP")
        ->type_name("UTC");
    app.footer(
        "Examples:\n  render-view --view all --out pictures\n  render-view --sky 2026-10-17T12:00:16\n  "
        "render-view --sky 2026-10-01/2026-11-01/6h");

    return run_command(app, argc, argv, [&] {
        if (!request.sky.empty()) {
            fmt::print("{}", sky_report(Site(request.site), request.sky));
        } else if (!request.user_dir.empty()) {
            render(request, user_folder(request.user_dir));
        } else {
            const Staging scratch(fs::temp_directory_path() / "view");
            install(make_bundle(Site(request.site), BundleNames(request.name), false), scratch.path());
            render(request, scratch.path());
        }
        return 0;
    });
}
