#include "moonsite/terrain/globe/impacts.h"

#include "moonsite/config/places.h"
#include "moonsite/terrain/features/laws.h"
#include "moonsite/terrain/features/population.h"

namespace moonsite {
namespace {

// Assumed: the highlands have this many over 20 km on a square metre, and more by a power of size.
constexpr double per_m2_over_20_km = 220e-12;
constexpr double count_exponent = 1.8;
constexpr double highland_age_myr = 4100;

/// Anything wider is a basin, and is left to the rolling relief.
constexpr double widest_impact_m = 250e3;

/// The few wider craters on the maria are named.
constexpr double widest_on_maria_m = 45e3;

/// `rank` is the share of all impacts that are younger. Diffusion barely touches craters this large; what
/// wears and fills them is the ejecta of later ones.
Crater aged_crater(const CraterConfig& law, std::uint64_t number, double diameter_m, double rank) {
    return {.id = id_prefix(false, globe_group) + number,
            .position = {},
            .diameter_m = diameter_m,
            .depth_m = law.depth_scale * fresh_depth_m(law, diameter_m, 0.5) * (1 - 0.65 * std::sqrt(rank)),
            .wear = 0.0002 + 0.006 * rank * rank,
            .age_myr = crater_age_myr(highland_age_myr, rank)};
}

std::vector<Impact> named_impacts(const CraterConfig& law) {
    constexpr double rank_if_rayed = 0.01;
    constexpr double usual_rank = 0.15;
    std::vector<Impact> named;
    for (const NamedPlace& known : named_places()) {
        if (known.diameter_m < least_impact_m || known.diameter_m > widest_impact_m) continue;
        named.push_back(
            {direction_of(known.place), aged_crater(law, named.size(), known.diameter_m,
                                                    known.rays_m > 0 ? rank_if_rayed : usual_rank)});
    }
    return named;
}

/// Whether a random impact lies under a named crater, or would deface it.
bool yields_to(const Impact& impact, const Impact& named) {
    const double touching = (impact.crater.radius_m() + named.crater.radius_m()) / moon_radius_m;
    return glm::dot(impact.centre, named.centre) > 1 - square(touching) / 2 &&
           (impact.crater.age_myr > named.crater.age_myr ||
            4 * impact.crater.diameter_m > named.crater.diameter_m);
}

}  // namespace

std::vector<Impact> impacts_on(const Face& face, const Config& config, double min_diameter_m,
                               const dvec3& centre, double reach) {
    const auto wider_than = [](double diameter_m) {
        return per_m2_over_20_km * 4 * pi * square(moon_radius_m) *
               std::pow(20e3 / diameter_m, count_exponent);
    };
    const double cos_reach = std::cos(reach);
    const std::vector<Impact> named = named_impacts(config.craters);

    // Draw them from the widest down, so that a caller who wants only the wide ones can stop early.
    Random random(globe_key(config, GlobeTrait::impacts));
    const double basins = wider_than(widest_impact_m);
    const double count = wider_than(std::max(min_diameter_m, least_impact_m)) - basins;
    std::vector<Impact> drawn;
    std::vector<dvec3> centres;
    for (std::uint64_t i = 0; static_cast<double>(i) + 1 < count; ++i) {
        const double z = random.uniform(-1, 1);
        const double longitude = random.uniform(-pi, pi);
        const double rank = random.uniform();
        const double wider = basins + static_cast<double>(i) + random.uniform();
        const dvec3 direction(std::sqrt(1 - z * z) * dvec2(std::cos(longitude), std::sin(longitude)), z);
        if (glm::dot(direction, centre) < cos_reach) continue;
        const double diameter_m = widest_impact_m * std::pow(basins / wider, 1 / count_exponent);
        drawn.push_back({direction, aged_crater(config.craters, named.size() + i, diameter_m, rank)});
        centres.push_back(direction);
    }

    // Keep those that neither the lava nor a named crater has taken.
    const std::vector<Marking> markings = face.at(centres);
    std::vector<Impact> kept;
    std::ranges::copy_if(named, std::back_inserter(kept), [&](const Impact& impact) {
        return impact.crater.diameter_m >= min_diameter_m && glm::dot(impact.centre, centre) >= cos_reach;
    });
    for (std::size_t i = 0; i < drawn.size(); ++i) {
        const Crater& crater = drawn[i].crater;
        const bool drowned = markings[i].mare() > 0.2 &&
                             (crater.age_myr > lava_age_myr || crater.diameter_m > widest_on_maria_m);
        if (!drowned &&
            std::ranges::none_of(named, [&](const Impact& other) { return yields_to(drawn[i], other); }))
            kept.push_back(drawn[i]);
    }
    std::ranges::stable_sort(kept, std::greater(),
                             [](const Impact& impact) { return impact.crater.age_myr; });
    return kept;
}

}  // namespace moonsite
