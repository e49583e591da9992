#include "moonsite/gpu/site_model.h"

#include "moonsite/levels/roughness.h"
#include "moonsite/photometry/hapke.h"

namespace moonsite {
namespace {

double highest_with_props_m(const Tables& tables, std::span<const Prop> props) {
    double highest_m = tables.highest_m;
    for (const Prop& prop : props)
        highest_m = std::max(highest_m, prop.stance.origin.z + glm::length(box_round(prop.model).size()));
    return highest_m;
}

}  // namespace

SiteModel::SiteModel(const Terrain& terrain, const Atlas& atlas, std::span<const Prop> props,
                     const Tables& tables)
    : layout_{.atlas_size = {atlas.image.width, atlas.image.height},
              .table_size = {tables.image.width, tables.image.height},
              .sections = tables.sections,
              .lowest_m = tables.lowest_m,
              .highest_m = tables.highest_m},
      atlas_png_(atlas.image),
      table_png_(tables.image),
      proxy_(site_proxy(terrain.frame(), atlas.levels.back().bounds(), tables.lowest_m,
                        highest_with_props_m(tables, props))),
      glb_(proxy_, {atlas_png_.pieces(), table_png_.pieces()}) {
    const LightConfig& light = terrain.config().light;
    if (light.resolved_roughness)
        layout_.roughness = unresolved_roughness(atlas, hapke_set(light.hapke_set).theta_bar_deg);
}

GlobeModel::GlobeModel(const Terrain& terrain, const Atlas& atlas)
    : globe_(make_globe(terrain, atlas)),
      map_png_(globe_.map),
      surroundings_png_(globe_.surroundings),
      glb_(globe_.mesh, {map_png_.pieces(), surroundings_png_.pieces()}) {}

}  // namespace moonsite
