#pragma once

#if __has_include(<catch2/catch_all.hpp>)
#include <catch2/catch_all.hpp>
using Catch::Approx;
#else
#include <catch2/catch.hpp>
#endif

#include <fmt/format.h>

#include <functional>
#include <map>

#include "moonsite/config/load.h"
#include "moonsite/io/files.h"

namespace moonsite::testing {

/// A new folder that goes when this does.
class Scratch {
public:
    Scratch();
    Scratch(const Scratch&) = delete;
    Scratch& operator=(const Scratch&) = delete;
    ~Scratch();

    const fs::path& path() const { return path_; }
    fs::path operator/(const std::string& name) const { return path_ / name; }
    fs::path write(const std::string& name, std::string_view text) const;

private:
    fs::path path_;
};

/// The checkout that the tests were built from.
fs::path source_folder();

/// The folder of reference data. If it is not set, this says so, which marks the test as skipped, and returns
/// nothing.
fs::path reference_data();

struct Row {
    std::map<std::string, std::string> text;

    double operator[](const std::string& column) const { return std::stod(text.at(column)); }
};

std::vector<Row> read_table(const fs::path& csv);

struct Outcome {
    int status;
    std::string out;
    std::string err;
};

/// Runs a shell command in `folder`, with the built commands on its path.
Outcome run(const Scratch& folder, const std::string& command);

/// The message of the InputError that `action` throws; empty if it throws none.
std::string refusal(const std::function<void()>& action);

bool mentions(std::string_view text, std::string_view part);

/// The hash of every file under a folder, but for the ledger's entries.
std::map<std::string, std::string> contents_of(const fs::path& folder);

/// A site with few, small levels, which is quick to make; `more` settings come after.
ConfigSources small_site(std::vector<std::string> more = {});
inline constexpr const char* small_site_options =
    "--set levels.quality=0.25 --set levels.reach_m=1000 --set globe.divisions=16 --set "
    "'rover.waypoints_m=[[2,0],[-2,0]]'";

/// A scratch folder with a small site in its default place, in which to run commands.
struct WithSite {
    Scratch scratch;
    std::string generate = std::string("gen-terrain ") + small_site_options;
    Outcome made = run(scratch, generate);

    Outcome operator()(const std::string& command) const { return run(scratch, command); }

    /// Runs export-terrain, which must succeed, and returns what it prints.
    std::string exported(const std::string& options) const {
        const Outcome outcome = run(scratch, "export-terrain " + options);
        INFO(options << ": " << outcome.err);
        REQUIRE(outcome.status == 0);
        return outcome.out;
    }
};

/// Generates a site, with its DEMs if it has any, and returns the folder.
fs::path make_site(const ConfigSources& sources, const fs::path& folder);

}  // namespace moonsite::testing
