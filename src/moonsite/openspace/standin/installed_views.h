#pragma once

#include "moonsite/openspace/bundle.h"
#include "moonsite/openspace/standin/renderer.h"

namespace moonsite {

/// The views of an installed bundle.
class InstalledViews {
public:
    InstalledViews(const fs::path& user_dir, const BundleNames& names);

    /// "T01" and so on.
    const std::vector<std::string>& ids() const { return ids_; }

    /// In any letter case. Throws InputError if there is no such view.
    const std::string& id_named(const std::string& name) const;

    /// Triggers the view's action, then sets the time if one is given.
    EngineState state(const std::string& id, std::optional<Instant> time = {});
    Scene scene(const std::string& id, std::optional<Instant> time = {}) { return decode(state(id, time)); }

private:
    StandIn openspace_;
    std::string prefix_;
    std::vector<std::string> ids_;
};

}  // namespace moonsite
