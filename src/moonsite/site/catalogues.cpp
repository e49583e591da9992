#include "moonsite/site/catalogues.h"

#include "moonsite/core/parallel.h"

namespace moonsite {
namespace {

/// A piece of one level, whose features are listed together.
struct CataloguePiece {
    const Level* level;
    const Level* finer;
    Bounds area;

    /// Levels nest, so whatever lies in a finer one is listed there.
    bool holds(dvec2 position) const {
        return level->contains(position) && (finer == nullptr || !finer->contains(position));
    }
};

std::vector<CataloguePiece> catalogue_pieces(const std::vector<Level>& levels) {
    std::vector<CataloguePiece> pieces;
    const Level* finer = nullptr;
    for (const Level& level : levels) {
        const auto is_present = [&](const Window& tile) { return level.has_texel(tile.x, tile.y); };
        for (const Window& texels : level.texels.split(16 * tile_side)) {
            if (std::ranges::any_of(texels.split(tile_side), is_present))
                pieces.push_back({&level, finer, level.grid().bounds(texels)});
        }
        finer = &level;
    }
    return pieces;
}

}  // namespace

const char* catalogue_name(FeatureKind kind) {
    return kind == FeatureKind::craters ? "craters.csv" : "rocks.csv";
}

double resolved_diameter_m(FeatureKind kind, const Level& level) {
    return (kind == FeatureKind::craters ? 4 : Rocks::least_texels) * level.texel_m;
}

std::vector<std::string> site_catalogue(const Terrain& terrain, const std::vector<Level>& levels,
                                        FeatureKind kind) {
    const std::vector<CataloguePiece> pieces = catalogue_pieces(levels);
    std::vector<std::string> parts(pieces.size() + 1);
    parts[0] = catalogue_header(kind);
    parallel_for(pieces.size(), [&](std::size_t i) {
        const CataloguePiece& piece = pieces[i];
        parts[i + 1] = catalogue_rows(terrain, kind, piece.area, resolved_diameter_m(kind, *piece.level),
                                      [&](dvec2 position) { return piece.holds(position); });
    });
    return parts;
}

std::vector<std::uint64_t> site_rock_ids(const Terrain& terrain, const std::vector<Level>& levels) {
    std::vector<std::uint64_t> ids;
    for (const CataloguePiece& piece : catalogue_pieces(levels)) {
        terrain.rocks().for_each(piece.area, resolved_diameter_m(FeatureKind::rocks, *piece.level),
                                 [&](const Rock& rock) {
                                     if (piece.holds(rock.position)) ids.push_back(rock.id);
                                 });
    }
    return ids;
}

}  // namespace moonsite
