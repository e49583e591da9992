#pragma once

#include "moonsite/geo/times_of_day.h"
#include "moonsite/io/atomic_output.h"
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

    /// Those of the built-in views.
    TimesOfDay times();

private:
    StandIn openspace_;
    std::string prefix_;
    std::vector<std::string> ids_;
};

/// A site's bundle, in a user folder that goes when this does.
class TemporaryInstall {
    AtomicOutput scratch_;

public:
    explicit TemporaryInstall(const Site& site)
        : TemporaryInstall(make_bundle(site, BundleNames(default_bundle_name), false)) {}
    explicit TemporaryInstall(const Bundle& bundle);

    fs::path user_dir() const { return scratch_.path(); }

    InstalledViews views;
};

}  // namespace moonsite
