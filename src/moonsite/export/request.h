// From what the user asks for to the writer that does it.
#pragma once

#include <optional>

#include "moonsite/site/site.h"

namespace moonsite {

/// export-terrain's options, by the same names. Empty means not given.
struct ExportRequest {
    std::string layer = "height";
    std::string format;
    std::optional<Bounds> window;
    std::optional<double> resolution_m;
    std::optional<double> min_diameter_m;
    std::optional<double> max_error_m;
    std::string type;
    std::string crs;
    std::string like;
    std::string engine;
    std::string rocks;
    std::string props;
    std::string time;
    std::string shard;
    std::string out;
};

const std::vector<std::string>& export_layers();
std::vector<std::string> export_formats();

/// Returns what was written, in words. Throws InputError, before writing anything, for an option that would
/// have no effect.
std::string run_export(const Site& site, const ExportRequest& request);

}  // namespace moonsite
