// The files of one export, which appear together and replace only what Moonsite wrote.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "moonsite/io/atomic_output.h"

namespace moonsite {

/// Near the start of each file whose format has room for it. Other files are known by a hash in their
/// sidecar.
inline constexpr const char* signature = "Written by Moonsite";

/// Throws InputError if something is at `path` that Moonsite did not write.
void refuse_foreign(const fs::path& path);

class ExportOutput {
public:
    /// Throws InputError if the target is not ours to replace, or `bytes` will not fit. With a `recipe`, what
    /// a killed run of this build left is kept.
    ExportOutput(const fs::path& target, double bytes, const std::string& recipe = "");

    fs::path path() const { return staging_.path(); }

    /// Where to write a file that is delivered beside the target, under its name and `suffix`.
    fs::path companion(const std::string& suffix);

    /// The same for a file that is thrown away.
    fs::path scratch(const std::string& suffix) const { return path().string() + suffix; }

    /// For a lone file that holds the signature.
    void commit() { staging_.commit_file(); }

    /// With a sidecar, TARGET.json, that holds `facts` and the hash of each file.
    void commit(nlohmann::json facts);

private:
    AtomicOutput staging_;
    std::vector<std::string> suffixes_{""};
};

}  // namespace moonsite
