// A site in memory, to sample, trace and export: read from its folder, or made without one. Both give the
// same results.
#pragma once

#include <mutex>

#include "moonsite/geo/times_of_day.h"
#include "moonsite/io/atomic_output.h"
#include "moonsite/site/site.h"
#include "moonsite/site/summary.h"

namespace moonsite {

/// Any thread may call any member, though not from within a parallel loop.
class LoadedSite {
public:
    explicit LoadedSite(Site stored);

    /// Bakes no atlas until the skyline or a prop's stance is wanted. Its copies of the user's files, if
    /// there are any, are in a temporary folder that goes when it does.
    explicit LoadedSite(Config asked);

    const Config& config() const { return terrain_.config(); }
    const SiteFrame& frame() const { return terrain_.frame(); }
    const Terrain& terrain() const { return terrain_; }

    std::vector<Prop> props() const;
    const Skyline& skyline() const;

    /// "morning", "noon", "evening", "night" or UTC. Throws InputError for anything else.
    Instant instant(std::string_view when) const;

    /// In the order of the rows of rocks.csv.
    std::vector<std::uint64_t> listed_rocks() const;

    /// Text that differs whenever the site does.
    std::string identity() const;

    /// Throws InputError if writing `path` would overwrite one of its files.
    void refuse_as_output(const fs::path& path) const;

    /// Writes the whole site folder, as `generate_site` does.
    SiteSummary save(const fs::path& folder, Overwrite overwrite) const;

private:
    /// What a site has in place of a folder.
    struct Unsaved {
        std::shared_ptr<const AtomicOutput> scratch;
        Config asked;
        Config config;
        std::vector<Prop> props;  ///< Not yet on the ground.
    };

    /// What is measured on the atlas.
    struct Surveyed {
        Skyline skyline;
        std::vector<Prop> props;
    };

    static Unsaved drafted(Config asked);
    const Surveyed& surveyed() const;

    std::optional<Site> stored_;
    std::optional<Unsaved> unsaved_;
    Terrain terrain_;
    mutable std::mutex surveying_;
    mutable std::optional<Surveyed> surveyed_;
    mutable std::once_flag times_found_;
    mutable TimesOfDay times_;
};

}  // namespace moonsite
