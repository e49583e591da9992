// The site's views through the shaders: --view and --compare.
#include "cli.h"
#include "moonsite/core/error.h"
#include "moonsite/core/text.h"
#include "moonsite/io/output_files.h"
#include "moonsite/io/png.h"
#include "moonsite/openspace/install.h"
#include "moonsite/openspace/standin/contact_sheet.h"
#include "moonsite/verify/pictures/compare.h"
#include "request.h"

namespace moonsite {
namespace {

/// --out if it names a file of the same kind as `name`, or else `name` in that folder.
fs::path output_file(const RenderRequest& request, const fs::path& name) {
    fs::path out = request.out.empty() ? "output" : request.out;
    if (lower_case(out.extension().string()) == name.extension()) return out;
    if (out.has_extension() && !fs::is_directory(out))
        throw InputError("--out must be a folder or a {} file", name.extension().string());
    return out / name;
}

/// Runs `work` on what is installed in --user-dir, or else on the site, which `output` may not be a part of.
int with_views(const RenderRequest& request, const fs::path& output,
               const std::function<int(InstalledViews&)>& work) {
    if (!request.user_dir.empty()) {
        InstalledViews views(user_folder(request.user_dir),
                             BundleNames(request.name.empty() ? default_bundle_name : request.name));
        return work(views);
    }
    const Site site(request.site);
    site.refuse_as_output(output);
    TemporaryInstall installed(site);
    return work(installed.views);
}

/// The view at another time, from where its own time has the camera.
EngineState state_of(InstalledViews& views, const std::string& id, const std::string& when) {
    EngineState own = views.state(id);
    if (when.empty()) return own;
    const Camera camera = decode(own).camera;
    const EngineState then = views.state(id, views.times().named(when).time);
    return encode(seen_from(decode(then), camera.eye, camera.axes), std::move(own));
}

/// The site that was named; or else that of the self-test in --user-dir, or in the user folder that still
/// holds the screenshots.
fs::path site_under_test(const RenderRequest& request, const fs::path& screenshots, bool site_given) {
    const std::string leaf = screenshots.filename();
    const bool in_place = leaf.ends_with(BundleNames::self_test_suffix) &&
                          screenshots.parent_path().filename() == "screenshots";
    if (site_given || (request.user_dir.empty() && !in_place)) return request.site;
    const std::string usual_name =
        in_place ? leaf.substr(0, leaf.size() - BundleNames::self_test_suffix.size()) : default_bundle_name;
    const fs::path user_dir =
        request.user_dir.empty() ? screenshots.parent_path().parent_path() : user_folder(request.user_dir);
    const fs::path pointer = user_dir /
                             BundleNames(request.name.empty() ? usual_name : request.name).asset_folder() /
                             BundleNames::site_pointer;
    if (!fs::exists(pointer)) return request.site;
    fs::path site = read_text(pointer);
    if (!fs::is_directory(site)) {
        throw InputError(
            "the self-test was installed from {}, which is gone; give the site's folder before --compare",
            site.string());
    }
    return site;
}

}  // namespace

int draw_views(const RenderRequest& request) {
    const bool all = lower_case(request.view) == "all";
    const fs::path sheet_file = output_file(request, "contact_sheet.png");
    if (all && sheet_file == request.out) throw InputError("--view all needs a folder for --out");
    return with_views(request, sheet_file, [&](InstalledViews& views) {
        const std::vector<std::string> ids = all ? views.ids() : std::vector{views.id_named(request.view)};
        if (!request.time.empty()) TimesOfDay().named(request.time);
        std::vector<fs::path> files;
        files.reserve(ids.size() + 1);
        for (const std::string& id : ids) files.push_back(output_file(request, id + ".png"));
        if (all) files.push_back(sheet_file);
        const OutputFiles out(files, request.overwrite);

        const ivec2 size = request.size.value_or(Camera().size);
        Renderer renderer({.size = size, .shaders_tone = true});
        ContactSheet sheet(size.x, size.y, static_cast<int>(ids.size()));
        for (std::size_t i = 0; i < ids.size(); ++i) {
            const EngineState state = state_of(views, ids[i], request.time);
            const Image picture = renderer.draw(state).displayed();
            out.write(files[i], Png(picture).pieces());
            sheet.add(picture);
            fmt::print("Wrote {}: {} at {} UTC\n", files[i].string(), ids[i], format_utc(state.time));
        }
        if (all) out.write(sheet_file, Png(sheet.image()).pieces());
        return 0;
    });
}

int compare_self_test(const RenderRequest& request, bool site_given) {
    const fs::path screenshots = fs::canonical(find_screenshots(user_folder(request.screenshots)));
    const fs::path page = output_file(request, "compare.html");
    const Site site(site_under_test(request, screenshots, site_given));
    site.refuse_as_output(page);
    const OutputFiles out({page}, request.overwrite);
    const Comparison comparison = compare_screenshots(site, screenshots);
    out.write(page, {bytes_of(comparison.html)});
    fmt::print("{}Wrote {}\n", comparison.table, page.string());
    return comparison.passed ? 0 : exit_check_failed;
}

}  // namespace moonsite
