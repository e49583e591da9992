#include "moonsite/api/moonsite.h"

#include "moonsite/core/error.h"
#include "moonsite/core/parallel.h"
#include "moonsite/export/region.h"
#include "moonsite/site/site.h"

namespace moonsite::api {
namespace {

Bounds bounds_of(const Window& window) {
    return {{window.west, window.south}, {window.east, window.north}};
}

Bounds catalogue_bounds(const Terrain& terrain, FeatureKind kind, const Window& window, double min_diameter) {
    if (!(min_diameter >= 0)) throw InputError("the least diameter must not be negative");
    expected_rows(terrain.config(), {kind, bounds_of(window), min_diameter});
    return bounds_of(window);
}

}  // namespace

struct Site::State {
    Terrain terrain;
};

Site::Site(const std::filesystem::path& folder) : state_(new State{moonsite::Site(folder).terrain()}) {}

double Site::latitude_deg() const {
    return state_->terrain.frame().place().latitude_deg;
}

double Site::longitude_deg() const {
    return state_->terrain.frame().place().longitude_deg;
}

Heights Site::heights(const Window& window, double resolution) const {
    const Region region = region_of(bounds_of(window), resolution);
    const moonsite::Window& all = region.window;
    if (std::max(all.width, all.height) > max_image_side)
        throw InputError("that is {} x {} heights; the limit on a side is {}", all.width, all.height,
                         max_image_side);
    const Bounds edges = region.grid.bounds(all);
    Heights result{all.width,
                   all.height,
                   {edges.min.x, edges.min.y, edges.max.x, edges.max.y},
                   std::vector<double>(static_cast<std::size_t>(all.width) * all.height)};
    const auto pieces = all.split(Terrain::good_side);
    parallel_for_each(pieces, [&](const moonsite::Window& piece) {
        const Sample sample = state_->terrain.sample(region.grid, piece, surface_channels);
        for_each_texel(piece, [&](int x, int y) {
            result.values[static_cast<std::size_t>(all.y_end() - 1 - y) * all.width + (x - all.x)] =
                sample.height(x, y);
        });
    });
    return result;
}

SurfacePoint Site::at(double x, double y, double resolution) const {
    check_resolution(resolution);
    check_window(Bounds::around({x, y}, 1e-6));
    const Grid grid{resolution};
    const dvec2 index = grid.index({x, y});
    const Sample s = state_->terrain.sample(grid, {floor_int(index.x) - 1, floor_int(index.y) - 1, 4, 4},
                                            surface_channels);
    const double east =
        bilinear(index, [&](int i, int j) { return s.height(i + 1, j) - s.height(i - 1, j); });
    const double north =
        bilinear(index, [&](int i, int j) { return s.height(i, j + 1) - s.height(i, j - 1); });
    const dvec3 normal = glm::normalize(dvec3(-east, -north, 2 * resolution));
    return {bilinear(index, [&](int i, int j) { return s.height(i, j); }), {normal.x, normal.y, normal.z}};
}

std::vector<Crater> Site::craters(const Window& window, double min_diameter) const {
    const Terrain& terrain = state_->terrain;
    std::vector<Crater> list;
    terrain.craters().for_each(
        catalogue_bounds(terrain, FeatureKind::craters, window, min_diameter), min_diameter,
        [&](const moonsite::Crater& c) {
            list.push_back({c.id, c.position.x, c.position.y, c.diameter_m, c.depth_m, c.age_myr});
        });
    return list;
}

std::vector<Rock> Site::rocks(const Window& window, double min_diameter) const {
    const Terrain& terrain = state_->terrain;
    std::vector<Rock> list;
    terrain.rocks().for_each(catalogue_bounds(terrain, FeatureKind::rocks, window, min_diameter),
                             min_diameter, [&](const moonsite::Rock& r) {
                                 list.push_back({r.id, r.position.x, r.position.y, r.diameter_m, r.height_m});
                             });
    return list;
}

}  // namespace moonsite::api
