// make-audit and what it writes.
#include <regex>

#include "moonsite/core/json.h"
#include "moonsite/core/resources.h"
#include "moonsite/core/text.h"
#include "moonsite/verify/audit/folder.h"
#include "moonsite/verify/audit/sources.h"
#include "moonsite/verify/report/markdown.h"
#include "support/stage.h"

namespace moonsite::testing {
namespace {

const fs::path checkout = source_folder();

/// The lines of an audit, less what rounding can change: a check's figures, and the worked pixel.
std::vector<std::string> lasting_lines(const std::string& audit) {
    const std::regex check_row(R"(^(\| [A-Z]\d\d[a-c]? \|[^|]+\|[^|]+\|).*)");
    std::vector<std::string> lines;
    bool in_pixel = false;
    for (const std::string_view line : split(audit, '\n')) {
        if (line.starts_with("## ")) in_pixel = line.starts_with("## One pixel");
        if (!in_pixel) lines.push_back(std::regex_replace(std::string(line), check_row, "$1"));
    }
    return lines;
}

/// The last cell of the row that begins so.
double value_in_row(const std::string& audit, const std::string& start) {
    REQUIRE(mentions(audit, "\n| " + start));
    const auto cells =
        split(split(std::string_view(audit).substr(audit.find("\n| " + start) + 1), '\n')[0], '|');
    return parse_number(cells.at(cells.size() - 2)).value_or(std::nan(""));
}

}  // namespace

TEST_CASE("The default site passes its audit, and AUDIT.md is that audit") {
    const Scratch scratch;
    const Outcome outcome = run(scratch, "gen-terrain >&2 && make-audit --json");
    CAPTURE(outcome.err);
    REQUIRE(outcome.status == 0);
    const std::string audit = read_text(scratch / "output/audit/AUDIT.md");
    const std::size_t kinds = audit.find("## What a pass shows");
    const std::string by_kind = audit.substr(kinds, audit.find("## Equations") - kinds);
    const std::set<std::string> skipped{"A02", "A07", "A08", "D01", "L03"};
    const Json checks = Json::parse(outcome.out).at("checks");
    CHECK(checks.size() == 57);
    for (const Json& check : checks) {
        const std::string id = check.at("id");
        CAPTURE(id);
        CHECK(check.at("status") == (skipped.contains(id) ? "skip" : "pass"));
        CHECK(std::regex_search(by_kind, std::regex(" " + id + "[, ]")));
    }
    CHECK(value_in_row(audit, "**Drawn") == Approx(value_in_row(audit, "Gain")).epsilon(0.005));
    CHECK(mentions(read_text(scratch / "output/audit/audit.html"), "<pre id=\"shaders/hapke.glsl\">"));

    // Each of its files is spared once edited, before any work.
    for (const std::string name : {"AUDIT.md", "audit.html", "statistics.html"}) {
        const std::string original = read_text(scratch / "output/audit" / name);
        scratch.write("output/audit/" + name, "mine");
        const Outcome again = run(scratch, "make-audit");
        CHECK(again.status == 2);
        CHECK(mentions(again.err, name));
        CHECK(mentions(again.err, "--force"));
        CHECK(read_text(scratch / "output/audit" / name) == "mine");
        scratch.write("output/audit/" + name, original);
    }

    INFO("To renew it: gen-terrain && make-audit && cp output/audit/AUDIT.md .");
    const std::vector<std::string> fresh = lasting_lines(audit);
    const std::vector<std::string> kept = lasting_lines(read_text(checkout / "AUDIT.md"));
    const auto [is, was] = std::ranges::mismatch(fresh, kept);
    CHECK((is == fresh.end() ? "(the end)" : *is) == (was == kept.end() ? "(the end)" : *was));
}

TEST_CASE("AUDIT.md goes out of date with a parameter or a verdict, and not with a figure") {
    const std::string audit = read_text(checkout / "AUDIT.md");
    const auto is_current = [&](const std::string& from, const std::string& to) {
        return lasting_lines(edited(audit, from, to)) == lasting_lines(audit);
    };
    CHECK(!is_current("| `seed` | 1 |", "| `seed` | 2 |"));
    CHECK(!is_current("| Sunlit ground | pass |", "| Sunlit ground | skip |"));
    CHECK(is_current("| Sunlit ground | pass | ", "| Sunlit ground | pass | 9"));
    CHECK(is_current("before the tone map | ", "before the tone map | 9"));
}

TEST_CASE("Each function that the audit names is in the file that it names") {
    const std::string text(resource("src/moonsite/verify/audit/template.md"));
    const auto count_found = [&](const std::regex& reference, const fs::path& folder) {
        int count = 0;
        for (std::sregex_iterator match(text.begin(), text.end(), reference), end; match != end;
             ++match, ++count) {
            CAPTURE(match->str());
            CHECK(read_text(folder / match->str(2)).find(match->str(1) + "(") != std::string::npos);
        }
        return count;
    };
    CHECK(count_found(std::regex(R"(\[`(\w+)`\]\(([^)]+)\))"), checkout) >= 15);
    CHECK(count_found(std::regex("`(\\w+)` in `([^`]+)`"), checkout / "src/moonsite") >= 15);
}

TEST_CASE("Only a default has the default's source") {
    const std::string rows = parameter_rows(
        load_config({.preset = "ct18b1", .settings = {"rocks.law=power", "rocks.exponent=2"}}));
    CHECK(mentions(rows, "| `craters.diffusivity_m2_per_myr` | 5.5 | m²/Myr | quoted | Topographic"));
    CHECK(mentions(rows, "| `relief.hurst` | 0.76 |  | preset | See `config/ct18b1.yaml`. |"));
    CHECK(mentions(rows, "| `rocks.exponent` | 2 |  | site | The preset has 2.482. |"));
}

TEST_CASE("A user's text stays text in Markdown and HTML") {
    const std::string text = "<b>a|b</b> **c** `d` [e](f) \\ &lt; _g_ h_i\n# é";
    CHECK(escape_markdown(text) == R"(\<b\>a\|b\</b\> \*\*c\*\* \`d\` \[e\](f) \\ \&lt; \_g\_ h_i # é)");
    CHECK(markdown_html("| **x** | [`y`](z) |\n|---|---|\n| " + escape_markdown(text) + " | |\n") ==
          "<div class=\"text\"><table>\n<tr><th> <b>x</b> <th> <a href=\"#z\"><code>y</code></a> \n"
          "<tr><td> &#60;b&#62;a|b&#60;/b&#62; **c** `d` [e](f) \\ &#38;lt; _g_ h_i # é <td> "
          "\n</table></div>\n");
    CHECK(mentions(parameter_rows(load_config({.settings = {"views=[{title: '<i>|'}]"}})), R"(\<i\>\|)"));
}

TEST_CASE("An audit replaces only its own files, and shows a failure") {
    const Scratch scratch;
    scratch.write("notes.txt", "mine");
    Audit audit{
        load_config({}), {{"C02", "Sunlit ground", {{"%", "picture", 100, 100, 99.8, 100}}}}, {}, {}, {}, {}};
    AuditFolder(scratch.path()).write(audit);
    audit.checks[0].measurements[0].measured = 50;
    AuditFolder(scratch.path()).write(audit);
    CHECK(mentions(read_text(scratch / "AUDIT.md"), "| C02 | Sunlit ground | **FAIL** | % | 50 | ≥ 99.8 |"));
    CHECK(contents_of(scratch.path()).size() == 4);

    scratch.write("audit.html", "mine");
    CHECK(mentions(refusal([&] { AuditFolder(scratch.path()).write(audit); }), "has been edited"));
    CHECK(read_text(scratch / "audit.html") == "mine");
}

TEST_CASE("make-audit names bad input, and a machine without OpenGL") {
    const Scratch scratch;
    make_site(small_site(), scratch / "site");
    const auto refused = [&](const std::string& command, int status, const std::string& cause) {
        const Outcome outcome = run(scratch, command);
        CAPTURE(command, outcome.err);
        CHECK(outcome.status == status);
        CHECK(mentions(outcome.err, cause));
        CHECK(std::ranges::count(outcome.err, '\n') == 1);
        CHECK(!fs::exists(scratch / "output/audit/AUDIT.md"));
    };
    refused("make-audit nowhere", 2, "not a site folder");
    refused("make-audit site --out site/atlas.png/audit", 2, "is not a folder");
    refused("__EGL_VENDOR_LIBRARY_FILENAMES=none.json make-audit site", 3, "no OpenGL");
    refused("rm site/globe.glb && make-audit site", 2, "globe.glb is missing");
}

}  // namespace moonsite::testing
