#include "moonsite/openspace/standin/installed_views.h"

#include "moonsite/core/error.h"
#include "moonsite/core/text.h"
#include "moonsite/openspace/install.h"

namespace moonsite {

namespace {

fs::path installed(const Bundle& bundle, const fs::path& user_dir) {
    install(bundle, user_dir);
    return user_dir;
}

}  // namespace

InstalledViews::InstalledViews(const fs::path& user_dir, const BundleNames& names)
    : openspace_(user_dir, names.name), prefix_(names.action_prefix()) {
    const Json inventory = openspace_.inventory();
    for (const std::string action : inventory.at("actions")) {
        if (action.starts_with(prefix_ + "T")) ids_.push_back(action.substr(prefix_.size()));
    }
    if (ids_.empty()) throw InputError("the profile {} has no views", names.name);
}

const std::string& InstalledViews::id_named(const std::string& name) const {
    const auto known = std::ranges::find(ids_, lower_case(name), lower_case);
    if (known == ids_.end())
        throw InputError("there is no view '{}'; give {} to {}, or all", name, ids_.front(), ids_.back());
    return *known;
}

EngineState InstalledViews::state(const std::string& id, std::optional<Instant> time) {
    openspace_.trigger(prefix_ + id);
    if (time) openspace_.run(fmt::format("openspace.time.setTime({})", *time));
    return openspace_.state();
}

TimesOfDay InstalledViews::times() {
    const auto of = [&](const char* id) { return Moment{state(id).time}; };
    return {.morning = of("T01"), .noon = of("T10"), .evening = of("T11"), .night = of("T02")};
}

TemporaryInstall::TemporaryInstall(const Bundle& bundle)
    : scratch_(fs::temp_directory_path() / "view"), views(installed(bundle, user_dir()), bundle.names) {}

}  // namespace moonsite
