#include <fmt/format.h>

#include "cli.h"
#include "moonsite/io/output_files.h"
#include "moonsite/site/destination.h"
#include "moonsite/verify/statistics/site_report.h"

using namespace moonsite;

int main(int argc, char** argv) {
    CLI::App app(
        "Measures a site's delivered files against the laws it was made from, and writes SITE/report.html.",
        "stats-check");
    std::string folder;
    bool json = false;
    Overwrite overwrite{};
    add_site(app, folder);
    app.add_flag("--json", json, "Print the checks as JSON");
    add_force(app, overwrite);
    app.footer("Examples:\n  stats-check\n  stats-check sites/apollo11 --json");

    return run_command(app, argc, argv, [&] {
        const Site site(folder);
        const fs::path page = site.folder() / report_name;
        const OutputFiles output({page}, overwrite);
        const SiteReport report = check_site(site);
        fmt::print("{}", json ? checks_json(report.checks) : checks_table(report.checks));
        output.write(page, {bytes_of(report.html)});
        fmt::print(stderr, "Wrote {}\n", page.string());
        return any_failed(report.checks) ? exit_check_failed : 0;
    });
}
