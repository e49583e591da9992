// The props on their way into a site.
#pragma once

#include "moonsite/levels/atlas.h"
#include "moonsite/site/manifest.h"

namespace moonsite {

struct PropSummary {
    std::string name;
    dvec3 size_m;
    std::size_t triangles;
    dvec2 position_m;
    std::vector<std::string> notices;  ///< What the model had that is not drawn as it was meant.
};

struct StagedProps {
    std::vector<Prop> props;
    std::vector<Bytes> stored_models;  ///< To be written where the configuration now says.
    std::vector<PropSummary> summaries;
};

/// Loads and dresses each, gives it a place beside the path if it has none and room among the rocks, and
/// points it at its stored model. Throws InputError, naming the prop.
StagedProps stage_props(Config& config);

/// Stands each on the ground.
std::vector<PropRecord> settle_props(std::span<Prop> props, const Config& config, const SiteFrame& frame,
                                     const Atlas& atlas);

}  // namespace moonsite
