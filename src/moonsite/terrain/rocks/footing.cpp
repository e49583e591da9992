#include "moonsite/terrain/rocks/footing.h"

#include <map>

#include "moonsite/terrain/rocks/rocks.h"

namespace moonsite {
namespace {

/// Asking for any ground at all costs about as much as this many texels of it.
constexpr double texels_per_request = 1000;

Window cell_under(const SolidRock& solid, const Grid& grid) {
    const dvec2 index = grid.index(solid.rock.position);
    return {floor_int(index.x), floor_int(index.y), 2, 2};
}

void stand(SolidRock& solid, const Grid& grid, const Raster<double>& ground) {
    const Window cell = cell_under(solid, grid);
    const auto corner = [&](int x, int y) { return ground.at(cell.x + x, cell.y + y); };
    const dvec2 rise(corner(1, 0) + corner(1, 1) - corner(0, 0) - corner(0, 1),
                     corner(0, 1) + corner(1, 1) - corner(0, 0) - corner(1, 0));
    stand_on(solid, bilinear(grid.index(solid.rock.position) - dvec2(cell.x, cell.y), corner), rise / (2 * grid.texel_m));
}

}  // namespace

void stand_all(std::span<SolidRock> solids, const BareGround& ground, const Grid& known_grid,
               const Raster<double>& known) {
    std::map<int, std::vector<SolidRock*>> waiting;  // by octave
    for (SolidRock& solid : solids) {
        const int octave = std::ilogb(solid.rock.diameter_m / Rocks::least_texels);
        const Window cell = cell_under(solid, known_grid);
        if (Grid::of_octave(octave) == known_grid && cell.clipped(known.window()) == cell) {
            stand(solid, known_grid, known);
        } else {
            waiting[octave].push_back(&solid);
        }
    }

    // Where many lie close together, one request serves them all.
    for (const auto& [octave, group] : waiting) {
        const Grid grid = Grid::of_octave(octave);
        Window all = cell_under(*group.front(), grid);
        for (const SolidRock* solid : group) all = all.joined(cell_under(*solid, grid));
        if (1.0 * all.width * all.height < texels_per_request * static_cast<double>(group.size())) {
            const Raster<double> shared = ground(grid, all);
            for (SolidRock* solid : group) stand(*solid, grid, shared);
        } else {
            for (SolidRock* solid : group) stand(*solid, grid, ground(grid, cell_under(*solid, grid)));
        }
    }
}

}  // namespace moonsite
