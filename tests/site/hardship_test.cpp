// Bad luck, for every command: damage, kills, races, and names that need quoting.

#include <regex>

#include "moonsite/site/site.h"
#include "support/support.h"

namespace moonsite::testing {
namespace {

const fs::path stored_site = source_folder() / "tests/fixtures/format_1";

bool is_one_line(const std::string& message) {
    return std::ranges::count(message, '\n') == 1;
}

}  // namespace

TEST_CASE("With a file of the site missing or cut short, a command names it or does not need it") {
    const Scratch scratch;
    for (const auto& entry : fs::directory_iterator(stored_site)) {
        const std::string name = entry.path().filename();
        for (const char* damage : {"rm", "truncate -s 9"}) {
            REQUIRE(run(scratch, fmt::format("rm -rf site && cp -r '{}' site && {} site/{}",
                                             stored_site.string(), damage, name))
                        .status == 0);
            for (const std::string command : {"stats-check site", "make-assets site"}) {
                const Outcome outcome = run(scratch, command);
                CAPTURE(name, damage, command, outcome.err);
                if (outcome.status == 0 && command != "stats-check site") continue;
                CHECK(outcome.status == 2);
                CHECK(mentions(outcome.err, name));
                CHECK(is_one_line(outcome.err));
            }
        }
    }
}

TEST_CASE("A kill at any moment, or two runs at once, leave one whole result") {
    const Scratch scratch;
    const auto make = [](int seed) {
        return fmt::format("gen-terrain {} --seed {} --out site", small_site_options, seed);
    };
    std::vector<std::map<std::string, std::string>> whole;
    for (const int seed : {1, 2}) {
        REQUIRE(run(scratch, make(seed)).status == 0);
        whole.push_back(contents_of(scratch / "site"));
    }
    int kills = 0;
    for (int step = 0; step < 10; ++step) {
        kills +=
            run(scratch, fmt::format("timeout -s KILL {} {}", 0.01 * std::pow(1.5, step), make(1 + step % 2)))
                        .status != 0
                ? 1
                : 0;
        auto files = contents_of(Site(scratch / "site").folder());
        std::erase_if(files, [](const auto& entry) { return entry.first.starts_with('.'); });
        CHECK(std::ranges::count(whole, files) == 1);
    }
    CHECK(kills > 0);
    CHECK(run(scratch, fmt::format("{} & {} && wait $!", make(1), make(2))).status == 0);
    CHECK(std::ranges::count(whole, contents_of(scratch / "site")) == 1);
    CHECK(run(scratch,
              "make-assets site & make-assets site && wait $! && render-view --user-dir "
              "output/openspace_user --size 16x9")
              .status == 0);
    CHECK(run(scratch, "find . | grep '[.]moonsite-'").out.empty());
}

TEST_CASE("Names with spaces, quotes, brackets and accents work in every command") {
    const Scratch scratch;
    const std::string name = "Mare \"Nübium\" ]] it's $x";
    fs::copy(stored_site, scratch / name);
    const std::string quoted = "'" + std::regex_replace(name, std::regex("'"), R"('\'')") + "'";
    const Outcome outcome =
        run(scratch, fmt::format("gen-terrain --config {0}/site.yaml --out {0} --set craters.on_dems=unseen "
                                 "--set relief.on_dems=matched && stats-check {0} && "
                                 "make-assets {0} --user-dir {0}.user && render-view --user-dir {0}.user "
                                 "--size 16x9 --out {0}.png && "
                                 "export-terrain {0} --window 0,0,8,8 --resolution 1 --out {0}.tif",
                                 quoted));
    CAPTURE(outcome.err);
    CHECK(outcome.status == 0);
    for (const char* ending : {".png", ".tif", ".user"}) CHECK(fs::exists(scratch / (name + ending)));
}

TEST_CASE("Without OpenGL, or anywhere to write, a command exits 3 with one line") {
    const Scratch scratch;
    fs::copy(stored_site, scratch / "site");
    const std::string no_gl = "__EGL_VENDOR_LIBRARY_FILENAMES=none.json ";
    for (const std::string& command :
         {no_gl + "render-view site", no_gl + "make-audit site", std::string("gen-terrain --out /proc/site"),
          std::string("make-assets site --user-dir site/site.yaml/user"),
          std::string("render-view site --size 16x9 --out /proc/a.png")}) {
        const Outcome outcome = run(scratch, command);
        CAPTURE(command, outcome.err);
        CHECK(outcome.status == 3);
        CHECK(is_one_line(outcome.err));
    }
}

}  // namespace moonsite::testing
