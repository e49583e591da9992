#include <fmt/format.h>

#include "cli.h"
#include "moonsite/verify/audit/folder.h"

using namespace moonsite;

int main(int argc, char** argv) {
    CLI::App app(
        "Runs every check on a site, its shaders and its OpenSpace assets, and writes AUDIT.md and "
        "audit.html.",
        "make-audit");
    std::string folder;
    std::string out = "output/audit";
    bool json = false;
    Overwrite overwrite{};
    add_site(app, folder);
    app.add_flag("--json", json, "Print the checks as JSON");
    add_path(app, "--out", out, "The folder to write in (default output/audit)")->type_name("DIR");
    add_force(app, overwrite);
    app.footer("Examples:\n  make-audit\n  make-audit sites/apollo11 --json --out audits/apollo11");

    return run_command(app, argc, argv, [&] {
        const Site site(folder);
        const AuditFolder destination(out, overwrite);
        const Audit audit = audit_site(site);
        fmt::print("{}", json ? checks_json(audit.checks) : checks_table(audit.checks));
        destination.write(audit);
        fmt::print(stderr, "Wrote AUDIT.md, audit.html and statistics.html in {}\n", out);
        return any_failed(audit.checks) ? exit_check_failed : 0;
    });
}
