#include "moonsite/terrain/rocks/footing.h"

#include <map>

#include "moonsite/terrain/rocks/rocks.h"

namespace moonsite {
namespace {

/// Asking for any ground at all costs about as much as this many texels of it.
constexpr double texels_per_request = 3000;

Window cell_under(const SolidRock& solid, const Grid& grid) {
    const dvec2 index = grid.index(solid.rock.position);
    return {floor_int(index.x), floor_int(index.y), 2, 2};
}

}  // namespace

Footings::Footing& Footings::place_of(std::uint64_t id) const {
    constexpr std::size_t places = 65521;  // a prime
    recent_.resize(places);
    return recent_[id % places];
}

bool Footings::stand_as_before(SolidRock& solid) const {
    const std::scoped_lock lock(mutex_);
    const Footing& footing = place_of(solid.rock.id);
    if (footing.id == solid.rock.id) stand_on(solid, footing.height_m, footing.gradient);
    return footing.id == solid.rock.id;
}

void Footings::stand_afresh(SolidRock& solid, const Grid& grid, const Raster<double>& ground) const {
    const Window cell = cell_under(solid, grid);
    const auto corner = [&](int x, int y) { return ground.at(cell.x + x, cell.y + y); };
    const dvec2 rise(corner(1, 0) + corner(1, 1) - corner(0, 0) - corner(0, 1),
                     corner(0, 1) + corner(1, 1) - corner(0, 0) - corner(1, 0));
    const Footing footing{solid.rock.id,
                          bilinear(grid.index(solid.rock.position) - dvec2(cell.x, cell.y), corner),
                          rise / (2 * grid.texel_m)};
    stand_on(solid, footing.height_m, footing.gradient);
    const std::scoped_lock lock(mutex_);
    place_of(footing.id) = footing;
}

void Footings::stand(std::span<SolidRock> solids, const Grid& known_grid, const Raster<double>& known) const {
    std::map<int, std::vector<SolidRock*>> waiting;  // by octave
    for (SolidRock& solid : solids) {
        const int octave = std::ilogb(solid.rock.diameter_m / Rocks::least_texels);
        const Window cell = cell_under(solid, known_grid);
        if (Grid::of_octave(octave) == known_grid && cell.clipped(known.window()) == cell) {
            stand_afresh(solid, known_grid, known);
        } else if (!stand_as_before(solid)) {
            waiting[octave].push_back(&solid);
        }
    }

    // Where many lie close together, one request serves them all.
    for (const auto& [octave, group] : waiting) {
        const Grid grid = Grid::of_octave(octave);
        Window all = cell_under(*group.front(), grid);
        for (const SolidRock* solid : group) all = all.joined(cell_under(*solid, grid));
        if (1.0 * all.width * all.height < texels_per_request * static_cast<double>(group.size())) {
            const Raster<double> shared = ground_(grid, all);
            for (SolidRock* solid : group) stand_afresh(*solid, grid, shared);
        } else {
            for (SolidRock* solid : group)
                stand_afresh(*solid, grid, ground_(grid, cell_under(*solid, grid)));
        }
    }
}

}  // namespace moonsite
