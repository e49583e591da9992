// The first steps of making a site, which settle its terrain. They need no atlas.
#pragma once

#include "moonsite/site/inputs.h"
#include "moonsite/site/rover.h"
#include "moonsite/site/staged_props.h"

namespace moonsite {

struct Draft {
    Config asked;   ///< Pointing at the site's own copies of the user's files, as does `config`.
    Config config;  ///< With the settings that follow from the ground, which another seed would change.
    StagedProps hardware;
    std::vector<ListSummary> lists;
};

/// Throws InputError for a date or a view's time that cannot be read.
void check_times(const Config& config);

/// Whether a draft of it has copies of DEMs, mosaics, lists or models to keep.
bool has_own_files(const Config& config);

/// Writes those copies into `folder`. `asked` must have been through `gather_inputs`.
Draft draft_site(Config asked, const fs::path& folder);

/// From the rover's eye, where the views have it.
Skyline rover_skyline(const Terrain& terrain, const Atlas& atlas, const RoverPath& path);

}  // namespace moonsite
