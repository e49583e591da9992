#include <fmt/format.h>

#include "cli.h"
#include "moonsite/io/atomic_output.h"
#include "moonsite/verify/statistics/site_report.h"

using namespace moonsite;

int main(int argc, char** argv) {
    CLI::App app(
        "Measures a site's delivered files against the laws it was made from, and writes SITE/report.html.",
        "stats-check");
    std::string folder;
    bool json = false;
    add_site(app, folder);
    app.add_flag("--json", json, "Print the checks as JSON");
    app.footer("Examples:\n  stats-check\n  stats-check sites/apollo11 --json");

    return run_command(app, argc, argv, [&] {
        const SiteReport report = check_site(Site(folder));
        fmt::print("{}", json ? checks_json(report.checks) : checks_table(report.checks));
        const fs::path page = fs::path(folder) / "report.html";
        replace_file(page, {bytes_of(report.html)});
        fmt::print(stderr, "Wrote {}\n", page.string());
        return any_failed(report.checks) ? exit_check_failed : 0;
    });
}
