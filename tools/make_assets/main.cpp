#include <fmt/format.h>

#include "cli.h"
#include "moonsite/gpu/dome.h"
#include "moonsite/openspace/cache.h"
#include "moonsite/openspace/install.h"
#include "moonsite/site/course.h"

using namespace moonsite;

namespace {

void report_cache(const fs::path& user_dir, bool clean) {
    const StaleCache stale = stale_cache(user_dir);
    if (stale.entries.empty()) return;
    for (const fs::path& entry : clean ? stale.entries : std::vector<fs::path>()) fs::remove_all(entry);
    fmt::print("OpenSpace's cache {} {:.0f} MB of Moonsite models that are no longer installed{}\n",
               clean ? "is rid of" : "holds", stale.bytes / 1e6,
               clean ? "" : "; add --clean-cache to remove them");
}

}  // namespace

int main(int argc, char** argv) {
    CLI::App app("Installs a site into an OpenSpace user folder, for OpenSpace 0.21.4 and 0.22.0.",
                 "make-assets");
    std::string site;
    std::string user_dir;
    std::string name = default_bundle_name;
    bool self_test = false;
    bool remove = false;
    bool clean_cache = false;
    Overwrite overwrite{};
    add_site(app, site);
    add_path(app, "--user-dir", user_dir,
             "OpenSpace's folder or its user folder (default $OPENSPACE_USER, else output/openspace_user)")
        ->envname("OPENSPACE_USER");
    app.add_option("--name", name, "Of the profile and the asset folder (default moonsite)")
        ->type_name("NAME");
    app.add_flag("--self-test", self_test, "Add a profile that takes a screenshot of every view");
    app.add_flag("--remove", remove, "Remove what was installed under this name");
    app.add_flag("--clean-cache", clean_cache, "Remove our stale models from OpenSpace's cache");
    add_force(app, overwrite);
    app.footer(
        "Examples:\n  make-assets --user-dir ~/OpenSpace --name apollo11\n  make-assets --user-dir "
        "~/OpenSpace --name apollo11 --remove");

    return run_command(app, argc, argv, [&] {
        const BundleNames names(name);
        const fs::path folder = user_folder(user_dir);
        if (remove) {
            fmt::print("{}Removed {} from {}\n", describe(uninstall(names, folder)), name, folder.string());
            report_cache(folder, clean_cache);
            return 0;
        }
        const Site opened(site);
        const Bundle bundle = make_bundle(opened, names, self_test);
        fmt::print("{}Installed {} in {}. It needs about {:.0f} MB of GPU memory.\n{}\n",
                   describe(install(bundle, folder, overwrite)), name, folder.string(),
                   bundle.gpu_bytes / 1e6, bundle.notes);
        fmt::print("{}", dome_advice(opened.config(), viewpoints_of(opened.config())));
        report_cache(folder, clean_cache);
        fmt::print(
            "Start OpenSpace with that user folder and --profile {}, or for an audience --profile {}\n", name,
            names.show_profile());
        if (self_test)
            fmt::print("Test it with OpenSpace --profile {}, then render-view --compare on that folder\n",
                       names.self_test_profile());
        return 0;
    });
}
