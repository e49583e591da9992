// A site folder, opened for reading.
#pragma once

#include "moonsite/levels/atlas.h"
#include "moonsite/site/manifest.h"
#include "moonsite/terrain/terrain.h"

namespace moonsite {

class Site {
public:
    /// Throws InputError unless the folder holds a manifest and the configuration that it was made from.
    explicit Site(fs::path folder);

    const fs::path& folder() const { return folder_; }
    const Manifest& manifest() const { return manifest_; }
    const Config& config() const { return config_; }
    SiteFrame frame() const;

    /// The path of one of its files, after checking that file against its hash.
    fs::path file(const std::string& name) const;

    /// Throws InputError if writing `path` would overwrite one of its files.
    void refuse_as_output(const fs::path& path) const;

    Atlas atlas() const;

    std::vector<Prop> props() const;

    /// In no particular order. Quicker than `terrain().dems()`.
    std::vector<StoredDem> dems() const;

    /// The function that the site was sampled from. Throws InputError if this version would give other
    /// ground.
    Terrain terrain() const;

private:
    /// Points each source at its store in this folder, and checks each store once: tiles share one.
    std::set<fs::path> open_stores(std::vector<DemConfig>& sources) const;

    fs::path folder_;
    Manifest manifest_;
    Config config_;
};

}  // namespace moonsite
