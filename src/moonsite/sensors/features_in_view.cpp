#include "moonsite/sensors/features_in_view.h"

#include <fmt/format.h>

#include <ranges>
#include <set>

namespace moonsite {
namespace {

constexpr int rim_points = 24;

double rounded(double value, double per_unit) {
    return std::round(value * per_unit) / per_unit;
}

/// To the catalogues' precision.
template <class Feature>
Json feature_json(const Feature& feature, std::string name) {
    return {{"id", std::move(name)},
            {"x_m", rounded(feature.position.x, 1e4)},
            {"y_m", rounded(feature.position.y, 1e4)},
            {"diameter_m", rounded(feature.diameter_m, 1e4)}};
}

/// A rock whose centre is over half as far as the search reaches, and which still covers `map`, is at least
/// half as wide as that. So each wider search looks at fewer rocks.
std::optional<Rock> find_rock(const Terrain& terrain, std::uint64_t id, dvec2 map, double texel_m) {
    std::optional<Rock> found;
    for (double reach_m = 8 * texel_m, least_m = texel_m; !found && reach_m < max_reach_m; reach_m *= 2) {
        terrain.rocks().for_each(Bounds::around(map, reach_m), least_m, [&](const Rock& rock) {
            if (rock.id == id) found = rock;
        });
        least_m = reach_m / 2;
    }
    return found;
}

}  // namespace

std::string rock_name(std::uint64_t id) {
    return fmt::format("R{:x}", id);
}

void FeaturesInView::add(const Raster<PixelTruth>& truth, const Raster<std::uint64_t>& rock_ids) {
    add_rocks(truth, rock_ids);
    add_craters(truth);
}

void FeaturesInView::add_rocks(const Raster<PixelTruth>& truth, const Raster<std::uint64_t>& rock_ids) {
    for_each_texel(truth.window(), [&](int x, int y) {
        if (rock_ids.at(x, y) == 0) return;
        const PixelTruth& pixel = truth.at(x, y);
        SeenRock& rock =
            rocks_
                .try_emplace(rock_ids.at(x, y),
                             SeenRock{map_position(terrain_->frame(), camera_, {x, y}, pixel), pixel.texel_m})
                .first->second;
        ++rock.pixels;
        if (rock.runs.empty() || rock.runs.back().y != y) rock.runs.push_back({y, x, x});
        rock.runs.back().last = x;
    });
}

void FeaturesInView::add_craters(const Raster<PixelTruth>& truth) {
    // The squares of ground that these rows show, each of a size that suits its pixels.
    std::set<std::tuple<double, int, int>> squares;
    for_each_texel(truth.window(), [&](int x, int y) {
        const PixelTruth& pixel = truth.at(x, y);
        if (pixel.kind != SurfaceClass::soil && pixel.kind != SurfaceClass::rock) return;
        const ivec2 square = glm::floor(map_position(terrain_->frame(), camera_, {x, y}, pixel) /
                                        (1.0 * tile_side * pixel.texel_m));
        squares.emplace(pixel.texel_m, square.x, square.y);
    });

    std::set<std::uint64_t> near;
    for (const auto& [texel_m, x, y] : squares) {
        const Bounds area = Grid{tile_side * texel_m}.bounds({x, y, 1, 1});
        terrain_->craters().for_each_near(area, 1, least_crater_px * texel_m, [&](const Crater& crater) {
            if (near.insert(crater.id).second && !craters_.contains(crater.id))
                craters_[crater.id] = {crater, rim_of(crater)};
        });
    }

    // A point of a rim is visible unless its pixel shows something clearly nearer.
    for (const std::uint64_t id : near) {
        SeenCrater& seen = craters_.at(id);
        for (const dvec3& point : seen.rim) {
            const ivec2 pixel = glm::round(glm::clamp(camera_.lens.pixel(point), -1e6, 1e6));
            const double slack_m = std::max(0.03 * glm::length(point), 0.1 * seen.crater.diameter_m);
            if (truth.window().contains(pixel.x, pixel.y) &&
                truth.at(pixel.x, pixel.y).distance_m > glm::length(point) - slack_m)
                ++seen.visible_points;
        }
    }
}

std::vector<dvec3> FeaturesInView::rim_of(const Crater& crater) const {
    const SiteFrame& frame = terrain_->frame();
    const auto in_view = [&](dvec2 map) {
        const double height_m = (*ground_)(map, crater.diameter_m / 16) - frame.origin_height_m();
        return (frame.cartesian(map, height_m) - camera_.eye) * camera_.axes;
    };
    std::vector<dvec3> rim;
    const Lens& lens = camera_.lens;
    const dvec3 centre = in_view(crater.position);
    const double pixel_m =
        lens.sees(centre) ? glm::length(centre) * lens.pixel_angle(glm::normalize(centre)) : 0;
    for (int i = 0; i < rim_points && crater.diameter_m >= least_crater_px * pixel_m; ++i) {
        const dvec3 point =
            in_view(crater.position + crater.radius_m() * dvec2(bearing(360.0 * i / rim_points, 0)));
        if (lens.sees(point)) rim.push_back(point);
    }
    return rim;
}

Json FeaturesInView::rock_json(std::uint64_t id, const SeenRock& seen) const {
    const Rock rock = find_rock(*terrain_, id, seen.somewhere, seen.texel_m).value();
    // Down the left side and up the right, along the pixels' edges.
    std::vector<dvec2> outline;
    const auto add_edge = [&](double x, double from_y, double to_y) {
        if (!outline.empty() && outline.back().x == x) {
            outline.back().y = to_y;
        } else {
            outline.insert(outline.end(), {{x, from_y}, {x, to_y}});
        }
    };
    for (const Run& run : seen.runs) add_edge(run.first - 0.5, run.y - 0.5, run.y + 0.5);
    for (const Run& run : std::views::reverse(seen.runs)) add_edge(run.last + 0.5, run.y + 0.5, run.y - 0.5);
    Json json = feature_json(rock, rock_name(id));
    json.update(
        {{"height_m", rounded(rock.height_m, 1e4)}, {"pixels", seen.pixels}, {"outline_px", outline}});
    return json;
}

Json FeaturesInView::json() const {
    Json all{{"rocks", Json::array()}, {"craters", Json::array()}};
    for (const auto& [id, seen] : rocks_) all["rocks"].push_back(rock_json(id, seen));
    for (const auto& [id, seen] : craters_) {
        if (seen.visible_points == 0) continue;
        Json json = feature_json(seen.crater, fmt::format("C{:x}", id));
        json.update({{"wear", rounded(seen.crater.wear, 1e5)},
                     {"visible", rounded(1.0 * seen.visible_points / rim_points, 100)}});
        for (const dvec3& point : seen.rim) {
            const dvec2 pixel = camera_.lens.pixel(point);
            json["outline_px"].push_back({rounded(pixel.x, 100), rounded(pixel.y, 100)});
        }
        all["craters"].push_back(std::move(json));
    }
    return all;
}

}  // namespace moonsite
