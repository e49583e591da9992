#include "cli.h"
#include "moonsite/core/error.h"
#include "moonsite/core/text.h"
#include "moonsite/io/atomic_output.h"
#include "moonsite/io/png.h"
#include "moonsite/openspace/install.h"
#include "moonsite/openspace/standin/contact_sheet.h"
#include "moonsite/openspace/standin/sequence.h"
#include "moonsite/scene/sky_table.h"
#include "moonsite/verify/pictures/compare.h"

using namespace moonsite;

namespace {

struct Request {
    std::string site;
    std::string view = "T01";
    std::string time;
    std::string size = "1280x720";
    std::string user_dir;
    std::string name;
    std::string sky;
    std::string screenshots;
    std::string camera;
    std::string poses;
    std::string out = "output";

    std::optional<Instant> instant() const {
        return time.empty() ? std::nullopt : std::optional(parse_utc(time));
    }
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

/// `out` if it names a file of the same kind as `name`, or else `name` in that folder.
fs::path output_file(const fs::path& out, const fs::path& name) {
    if (lower_case(out.extension().string()) == name.extension()) return out;
    if (out.has_extension() && !fs::is_directory(out))
        throw InputError("--out must be a folder or a {} file", name.extension().string());
    return out / name;
}

int render(const Request& request, InstalledViews& views) {
    const bool all = lower_case(request.view) == "all";
    if (all && output_file(request.out, "T01.png") == request.out)
        throw InputError("--view all needs a folder for --out");
    const ivec2 size = parse_size(request.size);
    Renderer renderer({.size = size});
    ContactSheet sheet(size.x, size.y, static_cast<int>(views.ids().size()));
    for (const std::string& id : all ? views.ids() : std::vector{views.id_named(request.view)}) {
        const fs::path file = output_file(request.out, id + ".png");
        const EngineState scene = views.state(id, request.instant());
        const Image picture = renderer.draw(scene).displayed();
        replace_file(file, Png(picture).pieces());
        sheet.add(picture);
        fmt::print("Wrote {}: {} at {} UTC\n", file.string(), id, format_utc(scene.time));
    }
    if (all) replace_file(output_file(request.out, "contact_sheet.png"), Png(sheet.image()).pieces());
    return 0;
}

int film(const Request& request, InstalledViews& views, bool size_given) {
    const Site site(request.site);
    const Atlas atlas = site.atlas();
    Sequence sequence{
        load_rig(request.camera, size_given ? std::optional(parse_size(request.size)) : std::nullopt),
        {},
        views.id_named(request.view),
        request.instant()};
    sequence.poses =
        request.poses.empty() ? traverse_poses(site, sequence.rig) : read_poses(request.poses, site, atlas);
    const fs::path folder = request.out == "output" ? "output/frames" : request.out;
    if (fs::is_regular_file(folder) || fs::weakly_canonical(folder) == fs::current_path())
        throw InputError("--out must be a folder for the frames, and not this one");
    fmt::print("Wrote {} pictures to {}\n", render_sequence(site, atlas, views, sequence, folder),
               folder.string());
    return 0;
}

int compare(const Request& request, InstalledViews& views) {
    const fs::path page = output_file(request.out, "compare.html");
    const Comparison comparison = compare_screenshots(views, request.screenshots);
    replace_file(page, {bytes_of(comparison.html)});
    fmt::print("{}Wrote {}\n", comparison.table, page.string());
    return comparison.passed ? 0 : exit_check_failed;
}

/// Screenshots that are still in their user folder are held against what is installed there, unless a site is
/// named.
void locate_self_test(Request& request, bool site_given) {
    const fs::path folder = fs::canonical(find_screenshots(user_folder(request.screenshots)));
    request.screenshots = folder;
    const std::string leaf = folder.filename();
    if (site_given || !request.user_dir.empty() || !leaf.ends_with(BundleNames::self_test_suffix) ||
        folder.parent_path().filename() != "screenshots")
        return;
    request.user_dir = folder.parent_path().parent_path();
    if (request.name.empty())
        request.name = leaf.substr(0, leaf.size() - BundleNames::self_test_suffix.size());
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
    auto* size = app.add_option("--size", request.size, "In pixels (default 1280x720)")->type_name("WxH");
    auto* user_dir = add_path(app, "--user-dir", request.user_dir,
                              "Draw what is installed there, in place of the site folder");
    app.add_option("--name", request.name, "As given to make-assets")->type_name("NAME");
    add_path(app, "--out", request.out, "A file, or a folder (default output)");
    auto* sky =
        app.add_option("--sky", request.sky, "Print the Sun and Earth as JSON; or as CSV for START/END/STEP")
            ->type_name("UTC");
    add_path(app, "--camera", request.camera,
             "A rig, in YAML: frames with ground truth along the rover's path")
        ->excludes(size, user_dir);
    add_path(app, "--poses", request.poses, "The same at the poses in a CSV file")->excludes(user_dir);
    add_path(app, "--compare", request.screenshots,
             "Check a self-test's screenshots: their folder, or the user folder")
        ->excludes(sky);
    app.footer(
        "Examples:\n  render-view --view all --out pictures\n  render-view --sky 2026-10-01/2026-11-01/6h\n  "
        "render-view --compare ~/OpenSpace");

    return run_command(app, argc, argv, [&] {
        if (sky->count() > 0) {
            fmt::print("{}", describe(sky_table(Site(request.site), request.sky)));
            return 0;
        }
        if (!request.screenshots.empty()) locate_self_test(request, app.count("site") > 0);
        const BundleNames names(request.name.empty() ? default_bundle_name : request.name);
        const AtomicOutput scratch(fs::temp_directory_path() / "view");
        if (request.user_dir.empty()) install(make_bundle(Site(request.site), names, false), scratch.path());
        InstalledViews views(request.user_dir.empty() ? scratch.path() : user_folder(request.user_dir),
                             names);
        if (!request.camera.empty() || !request.poses.empty()) return film(request, views, size->count() > 0);
        return request.screenshots.empty() ? render(request, views) : compare(request, views);
    });
}
