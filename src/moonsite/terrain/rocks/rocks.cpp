#include "moonsite/terrain/rocks/rocks.h"

#include "moonsite/terrain/features/laws.h"
#include "moonsite/terrain/features/own_features.h"
#include "moonsite/terrain/features/stamp.h"

namespace moonsite {
namespace {

glm::vec2 heading(double turns) {
    const auto angle = static_cast<float>(2 * pi * turns);
    return {std::cos(angle), std::sin(angle)};
}

/// Steep sides that meet the ground in an uneven polygon, shoulders that cut their tops, and a tilted crown.
/// No plane is below 1 at the centre. There is no measured law of shape behind these ranges.
Facets random_facets(Random& random) {
    Facets facets{};
    auto* plane = facets.planes.begin();
    const auto add = [&](double turns, double slope, double at_centre) {
        *plane++ = {static_cast<float>(at_centre), heading(turns) * static_cast<float>(-slope)};
    };
    constexpr int sides = 7;
    constexpr int shoulders = 6;
    const double blockiness = random.uniform();
    for (int i = 0; i < sides; ++i) {
        const double turns = (i + random.uniform(-0.3, 0.3)) / sides;
        const double slope = random.uniform(2, 4 + 4 * blockiness);
        add(turns, slope, slope * random.uniform(0.8, 1.1));
    }
    for (int i = 0; i < shoulders; ++i) {
        const double turns = (i + random.uniform()) / shoulders;
        const double slope = random.uniform(0.6, 1.3);
        add(turns, slope, 1 + slope * (0.35 * blockiness + random.uniform(0.15, 0.55)));
    }
    while (plane != facets.planes.end()) {
        const double turns = random.uniform();
        add(turns, random.uniform(0.1, 0.45), 1);
    }
    float frequency = 0.6F;
    for (Facets::Buckle& buckle : facets.buckles) {
        const glm::vec3 along{heading(random.uniform()), random.uniform(-1.2, 1.2)};
        buckle = {glm::normalize(along) * frequency,
                  (random.bits() % 2 == 0 ? 0.045F : -0.045F) * std::pow(frequency, -1.3F)};
        frequency *= 1.33F;
    }
    return facets;
}

RockShape random_shape(Random random, bool cap) {
    const glm::vec2 along = heading(random.uniform());
    const auto aspect = static_cast<float>(random.uniform(RockShape::least_aspect, 1));
    RockShape shape{along * aspect, glm::vec2(-along.y, along.x) / aspect,
                    Cap{0.1F * heading(random.uniform())}};
    if (!cap) shape.form = random_facets(random);
    return shape;
}

}  // namespace

Rocks::Rocks(const Config& config, const Craters& craters)
    : law_(config.rocks),
      shape_key_(config.seed, Layer::rock_shape),
      classes_(size_classes(config.seed, Layer::rocks, law_.min_diameter_m, law_.max_diameter_m,
                            [&](double d) { return rocks_wider_than(law_, d); })),
      ejecta_(config, craters),
      own_(read_own_rocks(config)),
      clearings_(rock_clearings(config, own_.all())) {}

void Rocks::for_each_near(const Bounds& area, double reach, double min_diameter_m,
                          const std::function<void(const Rock&)>& visit) const {
    const auto is_wanted = [&](const auto& feature) {
        return feature.diameter_m >= min_diameter_m &&
               area.grown(reach * feature.diameter_m / 2).contains(feature.position);
    };
    const auto scattered = [&](const Disc& disc) {
        if (!is_wanted(disc) || is_cleared(clearings_, disc.position, disc.diameter_m, RockShape::reach))
            return;
        const double scatter = 1 + law_.height_scatter * (2 * disc.variates[0] - 1);
        visit({disc.id, disc.position, disc.diameter_m,
               law_.height_ratio * disc.diameter_m * scatter + law_.height_offset_m});
    };
    for (const SizeClass& sizes : classes_) {
        if (sizes.high_m() <= min_diameter_m) break;
        sizes.for_each(area.grown(reach * sizes.high_m() / 2), scattered);
    }
    ejecta_.for_each_near(area, reach, min_diameter_m, scattered);
    own_.for_each_near(area, reach, [&](const Rock& rock) {
        if (is_wanted(rock)) visit(rock);
    });
}

std::vector<SolidRock> Rocks::solids_near(const Bounds& area, double min_diameter_m) const {
    std::vector<SolidRock> solids;
    for_each_near(area, SolidRock::reach, min_diameter_m,
                  [&](const Rock& rock) { solids.push_back(solid_of(rock)); });
    return solids;
}

void Rocks::draw(const Grid& grid, Raster<float>& heights, Raster<std::uint64_t>& ids) const {
    const bool caps = law_.shape == RockForm::cap;
    for_each_near(grid.bounds(heights.window()), RockShape::reach, least_texels * grid.texel_m,
                  [&](const Rock& rock) {
                      const Footprint footprint{grid.index(rock.position), rock.diameter_m / 2 / grid.texel_m,
                                                RockShape::reach};
                      const RockShape shape = random_shape(Random(shape_key_.hashed_with(rock.id)), caps);
                      add_rock(heights, ids, footprint, shape, rock.height_m, rock.id);
                  });
}

}  // namespace moonsite
