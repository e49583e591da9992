#include "moonsite/verify/pictures/oracle.h"

#include "moonsite/geo/sky.h"
#include "moonsite/levels/albedo_map.h"
#include "moonsite/levels/roughness.h"
#include "moonsite/photometry/lights.h"

namespace moonsite {

Oracle::Oracle(const Site& site, const Atlas& atlas)
    : site_(site),
      atlas_(atlas),
      light_(site.config().light),
      terrain_(site.terrain()),
      frame_(site.frame()),
      soil_(hapke_set(light_.hapke_set)),
      diffuse_albedo_(diffuse_albedo(soil_)),
      roughness_(unresolved_roughness(atlas, soil_.theta_bar_deg)) {}

std::optional<Truth> Oracle::truth(const DrawnFrame& shot, int x, int y) const {
    const dvec3 ray = shot.ray(x, y);
    const double pixel_angle =
        std::hypot(glm::distance(ray, shot.ray(x + 1, y)), glm::distance(ray, shot.ray(x, y + 1))) /
        std::numbers::sqrt2;
    const std::array key{shot.eye.x, shot.eye.y, shot.eye.z, ray.x, ray.y, ray.z, pixel_angle};
    std::unique_lock lock(rays_mutex_);
    if (const auto known = rays_.find(key); known != rays_.end()) return known->second;
    lock.unlock();
    const std::optional<Truth> found = trace(shot.eye, ray, pixel_angle);
    lock.lock();
    return rays_[key] = found;
}

std::optional<Truth> Oracle::trace(const dvec3& eye, const dvec3& ray, double pixel_angle) const {
    const auto footprint_m = [&](dvec2 map) {
        return 0.75 * pixel_angle * glm::distance(map, dvec2(eye)) / glm::length(dvec2(ray));
    };
    // With the usual steps, one ray in a thousand clips a rim unnoticed.
    const std::optional<double> distance = cast_ray(frame_, ground(footprint_m, 1.0 / 16), eye, ray);
    if (!distance) return std::nullopt;

    const dvec2 map = frame_.map_and_height(eye + ray * *distance);
    const std::optional<LevelPoint> found = level_at(map, footprint_m(map));
    const std::size_t index = found ? found->level : atlas_.levels.size() - 1;
    const Level& level = atlas_.levels[index];
    const auto beside = [&](dvec2 texels) {
        const dvec2 at = map + texels * level.texel_m;
        return frame_.cartesian(at, atlas_.height_m(level, at).value_or(atlas_.height_m(at).value_or(0)));
    };
    dvec3 normal =
        glm::normalize(glm::cross(beside({1, 0}) - beside({-1, 0}), beside({0, 1}) - beside({0, -1})));
    normal = glm::normalize(normal - ray * std::max(1e-3 + glm::dot(normal, ray), 0.0));
    const double rock = bilinear(level.grid().index(map), [&](int i, int j) {
        return level.has_texel(i, j) && atlas_.is_rock(level, i, j) ? 1.0 : 0.0;
    });
    const RockConfig& rocks = site_.config().rocks;
    Hapke material = soil_;
    if (light_.resolved_roughness) material.theta_bar_deg = degrees(std::atan(roughness_.at(index)));
    material.bs0 *= std::lerp(1.0, rocks.surge_ratio, rock);
    material.bc0 *= std::lerp(1.0, rocks.surge_ratio, rock);
    const double albedo = soil_albedo(index, map) * std::lerp(1.0, rocks.albedo_ratio, rock);
    return Truth{beside({0, 0}), normal, -ray, index, albedo, material, footprint_m(map)};
}

std::optional<Oracle::LevelPoint> Oracle::level_at(dvec2 map, double footprint_m) const {
    for (std::size_t i = 0; i < atlas_.levels.size(); ++i) {
        const bool too_fine = i + 1 < atlas_.levels.size() && atlas_.levels[i + 1].texel_m < footprint_m;
        if (too_fine || !atlas_.levels[i].bounds().contains(map)) continue;
        if (const std::optional<double> height_m = atlas_.height_m(atlas_.levels[i], map))
            return LevelPoint{i, *height_m};
    }
    return std::nullopt;
}

HeightField Oracle::ground(const std::function<double(dvec2)>& footprint_m, double step_scale) const {
    return [this, footprint_m, step_scale](dvec2 map) -> std::optional<GroundPoint> {
        const std::optional<LevelPoint> found = level_at(map, footprint_m(map));
        if (!found) return std::nullopt;
        return GroundPoint{found->height_m, step_scale * atlas_.levels[found->level].texel_m};
    };
}

double Oracle::soil_albedo(std::size_t level, dvec2 map) const {
    const dvec2 index = albedo_grid(atlas_.levels[level].texel_m).index(map);
    const ivec2 tile = glm::floor(index / double{albedo_cells});
    const std::scoped_lock lock(albedo_mutex_);
    Raster<float>& albedo = albedo_tiles_[{static_cast<int>(level), tile.x, tile.y}];
    if (albedo.empty())
        albedo = level_albedo(terrain_, atlas_.levels, level,
                              {tile.x * tile_side, tile.y * tile_side, tile_side, tile_side});
    return bilinear(index, [&](int x, int y) { return std::round(albedo.at(x, y) * albedo_code_of_one); }) /
           albedo_code_of_one;
}

bool Oracle::sees(const Truth& truth, const dvec3& light, double range_m) const {
    if (glm::dot(truth.normal, light) <= 0) return false;
    const dvec3 start = truth.point + dvec3(0, 0, 1e-3 * atlas_.levels[truth.level].texel_m);
    const std::optional<double> blocked_m =
        cast_ray(frame_, ground([&](dvec2) { return truth.footprint_m; }, 1), start, glm::normalize(light));
    return !blocked_m || *blocked_m > range_m;
}

bool Oracle::may_meet_prop(const Truth& truth, const dvec3& direction) const {
    const dvec3 along = glm::normalize(direction);
    return std::ranges::any_of(site_.manifest().props, [&](const PropRecord& prop) {
        const dvec3 to_middle = prop.stance.origin + prop.stance.axes[2] * (prop.size_m.z / 2) - truth.point;
        const dvec3 nearest = along * std::max(glm::dot(to_middle, along), 0.0);
        return glm::distance(nearest, to_middle) < glm::length(prop.size_m) / 2;
    });
}

double Oracle::direct(const Truth& truth, const dvec3& light) {
    return truth.albedo * radiance_factor(truth.material, truth.normal, glm::normalize(light), truth.view);
}

double Oracle::bounced(const Truth& truth, const dvec3& light) const {
    if (!light_.bounce) return 0;
    const dvec3 at = frame_.map_and_height(truth.point);
    const double start_m = at.z + 0.01 * atlas_.levels[truth.level].texel_m;
    double wall = 0;
    for (std::size_t i = truth.level / 2 * 2 + 2; i < atlas_.levels.size(); i += 2) {
        const Level& coarser = atlas_.levels[i];
        wall = std::max(wall, (atlas_.height_m(coarser, at).value_or(-1e9) - start_m) / coarser.texel_m);
    }
    const dvec3 up = frame_.direction(at) * frame_.axes();
    const double view_factor =
        std::lerp((1 - glm::dot(truth.normal, up)) / 2, 1, square(std::sin(std::atan(wall))));
    return truth.albedo * square(diffuse_albedo_) * view_factor *
           std::max(glm::dot(glm::normalize(light), up), 0.0);
}

double Oracle::sunlight(const DrawnFrame& shot) const {
    return light_.true_distances ? square(astronomical_unit_m / glm::length(shot.sun)) : 1;
}

double Oracle::earthlight(const DrawnFrame& shot) const {
    return earthshine(light_.earth_albedo, angle_between(shot.sun, -shot.earth),
                      light_.true_distances ? glm::length(shot.earth) : earth_mean_distance_m);
}

double Oracle::lamplight_on(const DrawnFrame& shot, const Truth& truth) const {
    const dvec3 lamp = to_lamp(shot, truth);
    return lamplight(light_.lamp_intensity_cd, light_.lamp_beam_deg, angle_between(lamp, shot.to_site[2]),
                     glm::length(lamp));
}

dvec3 Oracle::to_lamp(const DrawnFrame& shot, const Truth& truth) const {
    return shot.eye + shot.to_site[1] * light_.lamp_offset_m - truth.point;
}

}  // namespace moonsite
