#include "support/stage.h"

#include <atomic>

#include "moonsite/core/parallel.h"
#include "moonsite/geo/sky.h"
#include "moonsite/openspace/install.h"
#include "moonsite/site/albedo_map.h"
#include "moonsite/site/roughness.h"

namespace moonsite::testing {
namespace {

ConfigSources sources_for(const std::string& kind, const std::vector<std::string>& settings) {
    const char* seed = std::getenv("MOONSITE_TEST_SEED");
    ConfigSources sources{
        .preset = kind == "nac" ? "mare" : kind, .settings = settings, .seed = seed != nullptr ? seed : "31"};
    if (kind == "nac") sources.dems = {reference_data() / "dem/nac_stereo_asp_1m.tif"};
    return sources;
}

}  // namespace

Stage::Stage(const std::string& kind, const std::vector<std::string>& settings)
    : site(make_site(sources_for(kind, settings), scratch / "site")),
      atlas(site.atlas()),
      terrain(site.terrain()),
      frame(site.frame()),
      roughness(unresolved_roughness(atlas, hapke_set(site.config().light.hapke_set).theta_bar_deg)),
      installed(install(make_bundle(site, BundleNames("test"), false), scratch / "user")),
      viewer(scratch / "user", BundleNames("test")) {}

Shot Stage::shoot(const SceneState& scene) {
    const dmat3 to_site = glm::transpose(scene.models.at(0).to_view());
    const Sky sky = sky_from_site(frame, scene.time);
    return {scene, renderer.draw(scene), to_site, to_site * -scene.models.at(0).origin, sky.sun, sky.earth};
}

std::optional<std::size_t> Stage::level_at(dvec2 map, double footprint_m) const {
    for (std::size_t i = 0; i < atlas.levels.size(); ++i) {
        const bool too_fine = i + 1 < atlas.levels.size() && atlas.levels[i + 1].texel_m < footprint_m;
        const Level& level = atlas.levels[i];
        if (!too_fine && level.bounds().grown(-level.texel_m / 2).contains(map) && level.contains(map))
            return i;
    }
    return std::nullopt;
}

HeightField Stage::ground(const std::function<double(dvec2)>& footprint_m) const {
    return [this, footprint_m](dvec2 map) -> std::optional<GroundPoint> {
        const std::optional<std::size_t> index = level_at(map, footprint_m(map));
        if (!index) return std::nullopt;
        const Level& level = atlas.levels[*index];
        return GroundPoint{atlas.height_m(level, map).value_or(-1e9), level.texel_m};
    };
}

std::optional<Truth> Stage::truth(const Shot& shot, int x, int y) const {
    const dvec3 ray = shot.ray(x, y);
    const double pixel =
        std::hypot(glm::distance(ray, shot.ray(x + 1, y)), glm::distance(ray, shot.ray(x, y + 1))) /
        std::numbers::sqrt2;
    const auto footprint_m = [&](dvec2 map) {
        return 0.75 * pixel * glm::distance(map, dvec2(shot.eye)) / glm::length(dvec2(ray));
    };
    const std::optional<double> distance = cast_ray(frame, ground(footprint_m), shot.eye, ray);
    if (!distance) return std::nullopt;

    const dvec2 map = frame.map_and_height(shot.eye + ray * *distance);
    const std::size_t index = level_at(map, footprint_m(map)).value_or(atlas.levels.size() - 1);
    const Level& level = atlas.levels[index];
    const auto beside = [&](dvec2 texels) {
        const dvec2 at = map + texels * level.texel_m;
        return frame.cartesian(at, atlas.height_m(level, at).value_or(atlas.height_m(at).value_or(0)));
    };
    dvec3 normal =
        glm::normalize(glm::cross(beside({1, 0}) - beside({-1, 0}), beside({0, 1}) - beside({0, -1})));
    normal = glm::normalize(normal - ray * std::max(1e-3 + glm::dot(normal, ray), 0.0));
    const double rock = bilinear(level.grid().index(map), [&](int i, int j) {
        return level.has_texel(i, j) && atlas.is_rock(level, i, j) ? 1.0 : 0.0;
    });
    const RockConfig& rocks = site.config().rocks;
    Hapke material = soil(index);
    material.bs0 *= std::lerp(1.0, rocks.surge_ratio, rock);
    material.bc0 *= std::lerp(1.0, rocks.surge_ratio, rock);
    return Truth{beside({0, 0}), normal,
                 index,          soil_albedo(index, map) * std::lerp(1.0, rocks.albedo_ratio, rock),
                 material,       footprint_m(map)};
}

double Stage::soil_albedo(std::size_t level, dvec2 map) const {
    const dvec2 index = albedo_grid(atlas.levels[level]).index(map);
    const ivec2 tile = glm::floor(index / double{albedo_cells});
    const std::scoped_lock lock(mutex_);
    Raster<float>& albedo = albedo_tiles_[{static_cast<int>(level), tile.x, tile.y}];
    if (albedo.empty())
        albedo = level_albedo(terrain, atlas.levels, level,
                              {tile.x * tile_side, tile.y * tile_side, tile_side, tile_side});
    return bilinear(index, [&](int x, int y) { return std::round(albedo.at(x, y) * albedo_code_of_one); }) /
           albedo_code_of_one;
}

bool Stage::sees(const Truth& truth, const dvec3& light) const {
    const dvec3 start = truth.point + dvec3(0, 0, 1e-3 * atlas.levels[truth.level].texel_m);
    return glm::dot(truth.normal, light) > 0 &&
           !cast_ray(frame, ground([&](dvec2) { return truth.footprint_m; }), start, glm::normalize(light));
}

Hapke Stage::soil(std::size_t level) const {
    Hapke hapke = hapke_set(site.config().light.hapke_set);
    if (site.config().light.resolved_roughness) hapke.theta_bar_deg = degrees(std::atan(roughness.at(level)));
    return hapke;
}

double share_passing(const Picture& picture, int spacing,
                     const std::function<std::optional<bool>(int, int)>& judge, int fewest) {
    std::atomic<int> judged = 0;
    std::atomic<int> passed = 0;
    parallel_for(picture.size.y / spacing, [&](std::size_t row) {
        for (int x = spacing / 2; x + 1 < picture.size.x; x += spacing) {
            const std::optional<bool> verdict = judge(x, static_cast<int>(row) * spacing + spacing / 2);
            judged += verdict ? 1 : 0;
            passed += verdict.value_or(false) ? 1 : 0;
        }
    });
    REQUIRE(judged >= fewest);
    return static_cast<double>(passed) / judged;
}

}  // namespace moonsite::testing
