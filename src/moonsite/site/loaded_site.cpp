#include "moonsite/site/loaded_site.h"

#include <unistd.h>

#include "moonsite/config/describe.h"
#include "moonsite/config/load.h"
#include "moonsite/levels/bake.h"
#include "moonsite/site/catalogues.h"
#include "moonsite/site/course.h"
#include "moonsite/site/draft.h"
#include "moonsite/site/generate.h"

namespace moonsite {
namespace {

/// Only the process that made it removes it, and not a worker that was forked from that one.
std::shared_ptr<const AtomicOutput> temporary_folder() {
    const auto remove = [maker = getpid()](const AtomicOutput* folder) {
        if (getpid() == maker) delete folder;
    };
    std::shared_ptr<const AtomicOutput> folder(new AtomicOutput(fs::temp_directory_path() / "site"), remove);
    fs::create_directory(folder->path());
    return folder;
}

}  // namespace

LoadedSite::LoadedSite(Site stored) : stored_(std::move(stored)), terrain_(stored_->terrain()) {}

LoadedSite::LoadedSite(Config asked) : unsaved_(drafted(std::move(asked))), terrain_(unsaved_->config) {}

LoadedSite::Unsaved LoadedSite::drafted(Config asked) {
    check_times(asked);
    gather_inputs(asked);
    const auto scratch = has_own_files(asked) ? temporary_folder() : nullptr;
    Draft draft = draft_site(std::move(asked), scratch ? scratch->path() : fs::path());
    for (PropConfig& prop : draft.asked.props) prop.model = scratch->path() / prop.model;
    return {scratch, std::move(draft.asked), std::move(draft.config), std::move(draft.hardware.props)};
}

const LoadedSite::Surveyed& LoadedSite::surveyed() const {
    const std::scoped_lock lock(surveying_);
    if (!surveyed_) {
        const Atlas atlas = bake_atlas(terrain_, plan_layout(config(), viewpoints_of(config())));
        std::vector<Prop> props = unsaved_->props;
        settle_props(props, config(), frame(), atlas);
        surveyed_ = {rover_skyline(terrain_, atlas, drive(config().rover, atlas)), std::move(props)};
    }
    return *surveyed_;
}

std::vector<Prop> LoadedSite::props() const {
    if (config().props.empty()) return {};
    return stored_ ? stored_->props() : surveyed().props;
}

const Skyline& LoadedSite::skyline() const {
    return stored_ ? stored_->manifest().skyline : surveyed().skyline;
}

Instant LoadedSite::instant(std::string_view when) const {
    if (!is_time_of_day(when)) return parse_utc(when);
    const Skyline& outline = skyline();
    std::call_once(times_found_,
                   [&] { times_ = times_of_day(frame(), outline, parse_utc(config().light.date)); });
    return times_.named(when).time;
}

std::vector<std::uint64_t> LoadedSite::listed_rocks() const {
    if (!stored_) return site_rock_ids(terrain_, plan_layout(config(), viewpoints_of(config())).levels);
    std::vector<std::uint64_t> ids;
    for (const CatalogueRow& rock : read_catalogue(stored_->file("rocks.csv"), FeatureKind::rocks))
        ids.push_back(rock.id);
    return ids;
}

std::string LoadedSite::identity() const {
    std::string text;
    if (stored_) {
        for (const auto& [name, hash] : stored_->manifest().files) text += hash;
        return text;
    }
    if (unsaved_->scratch) {
        const std::set<fs::path> files(fs::directory_iterator(unsaved_->scratch->path()), {});
        for (const fs::path& file : files) text += hash_of_file(file);
    }
    return text + config_yaml(config());
}

void LoadedSite::refuse_as_output(const fs::path& path) const {
    if (stored_) stored_->refuse_as_output(path);
}

SiteSummary LoadedSite::save(const fs::path& folder, Overwrite overwrite) const {
    return generate_site(stored_ ? load_config({.file = stored_->file("site.yaml")}) : unsaved_->asked,
                         folder, overwrite);
}

}  // namespace moonsite
