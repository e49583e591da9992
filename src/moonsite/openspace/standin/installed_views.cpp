#include "moonsite/openspace/standin/installed_views.h"

#include "moonsite/core/error.h"
#include "moonsite/core/text.h"

namespace moonsite {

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

}  // namespace moonsite
