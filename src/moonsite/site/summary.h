// What a new site holds, and what was understood of its inputs.
#pragma once

#include "moonsite/core/progress.h"
#include "moonsite/io/output_folder.h"
#include "moonsite/levels/layout.h"
#include "moonsite/site/cautions.h"
#include "moonsite/site/inputs.h"
#include "moonsite/site/measured_ground.h"
#include "moonsite/site/staged_props.h"
#include "moonsite/terrain/terrain.h"

namespace moonsite {

struct DemSummary {
    DemFacts facts;
    double offset_m;  ///< Above the ground that the coarser DEMs make.
    bool has_site;    ///< Whether it has data at the site itself.
};

struct SiteSummary {
    fs::path folder{};
    Config config{};  ///< With what was derived from the ground.
    double origin_height_m = 0;
    std::vector<DemSummary> dems{};  ///< Coarsest first.
    std::vector<DemFacts> mosaics{};
    std::size_t listed_in_dems = 0;  ///< The user's craters that the DEMs have already.
    MeasuredGround ground{};
    std::vector<ListSummary> lists{};
    Layout layout{};
    std::size_t craters = 0;  ///< In the site's catalogues.
    std::size_t rocks = 0;
    std::vector<PropSummary> props{};
    Cautions cautions{};
    std::vector<KeptEdit> kept_edits{};
    std::vector<Lap> times{};
};

/// Fills in what the terrain knows.
SiteSummary summarise(const Terrain& terrain);

/// A few lines for the user.
std::string summary_text(const SiteSummary& summary);

}  // namespace moonsite
