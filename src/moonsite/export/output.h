// The files of one export, which are written out of sight and then appear together.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "moonsite/io/atomic_output.h"
#include "moonsite/io/ownership.h"
#include "moonsite/site/measured_ground.h"

namespace moonsite {

/// Near the start of each file whose format has room for it. It proves nothing, for a copy or an edit keeps
/// it.
inline constexpr const char* signature = "Written by Moonsite";

/// Where an export goes, and what its tags or its sidecar say of the ground in it.
struct ExportTarget {
    fs::path path;
    Overwrite overwrite = Overwrite::only_ours;
    MeasuredGround ground{};           ///< Round the site.
    std::optional<Horizon> horizon{};  ///< Of an export that depends on one.

    ExportTarget at(fs::path other) const { return {std::move(other), overwrite, ground, horizon}; }
};

/// Throws InputError unless the target, and the files named by it and each suffix, may be replaced.
void require_replaceable(const ExportTarget& target, std::span<const std::string> suffixes = {});

class ExportOutput {
public:
    /// Throws InputError if `bytes` will not fit. With a `recipe`, what a killed run of this build left is
    /// kept.
    ExportOutput(ExportTarget target, double bytes, const std::string& recipe = "");

    fs::path path() const { return staging_.path(); }

    /// Where to write a file that is delivered beside the target, under its name and `suffix`.
    fs::path companion(const std::string& suffix);

    /// The same for a file that is thrown away.
    fs::path scratch(const std::string& suffix) const { return path().string() + suffix; }

    /// For a lone file. A writer that knows its digest saves the reading of it.
    void commit(const std::optional<Digest>& digest = std::nullopt) const;

    /// Adds TARGET.json, which holds `facts` and the hash of each file.
    void commit_with_sidecar(nlohmann::json facts);

private:
    ExportTarget target_;
    AtomicOutput staging_;
    std::vector<std::string> suffixes_{""};
};

/// Throws InputError unless a file can name this one in its text.
void require_plain_name(const std::string& name);

}  // namespace moonsite
