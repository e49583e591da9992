// The two models that OpenSpace loads.
#pragma once

#include "moonsite/gpu/glb.h"
#include "moonsite/gpu/meshes.h"
#include "moonsite/gpu/model_layout.h"
#include "moonsite/gpu/tables.h"
#include "moonsite/io/png.h"

namespace moonsite {

/// A box round the site, with the atlas and the tables as its images.
class SiteModel {
public:
    SiteModel(const Terrain& terrain, const Atlas& atlas, std::span<const Prop> props)
        : SiteModel(terrain, atlas, props, build_tables(terrain, atlas, props)) {}

    const ModelLayout& layout() const { return layout_; }
    ByteChunks atlas_png() const { return atlas_png_.pieces(); }
    const ByteChunks& glb() const { return glb_.pieces(); }

private:
    SiteModel(const Terrain& terrain, const Atlas& atlas, std::span<const Prop> props, const Tables& tables);

    ModelLayout layout_;
    Png atlas_png_;
    Png table_png_;
    Mesh proxy_;
    Glb glb_;
};

/// The whole Moon, with its two maps as its images.
class GlobeModel {
public:
    GlobeModel(const Terrain& terrain, const Atlas& atlas);

    const ByteChunks& glb() const { return glb_.pieces(); }

private:
    Globe globe_;
    Png map_png_;
    Png surroundings_png_;
    Glb glb_;
};

}  // namespace moonsite
