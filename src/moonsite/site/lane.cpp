#include "moonsite/site/lane.h"

#include "moonsite/site/rover.h"

namespace moonsite {
namespace {

constexpr int half_length_m = 50;
constexpr int search_m = 200;
constexpr double sight_m = 1200;

double steepest_deg(const Raster<double>& ground, ivec2 middle) {
    double steepest = 0;
    for (int x = middle.x - half_length_m; x <= middle.x + half_length_m; ++x) {
        const dvec2 rise(ground.at(x + 1, middle.y) - ground.at(x - 1, middle.y),
                         ground.at(x, middle.y + 1) - ground.at(x, middle.y - 1));
        steepest = std::max(steepest, glm::length(rise) / 2);
    }
    return degrees(std::atan(steepest));
}

double tallest_rock_m(const Terrain& terrain, dvec2 middle) {
    constexpr double half_width_m = 1.2;
    const Bounds lane{middle - dvec2(half_length_m, half_width_m),
                      middle + dvec2(half_length_m, half_width_m)};
    double tallest = 0;
    terrain.rocks().for_each(lane.grown(4), 0.15, [&](const Rock& rock) {
        if (lane.grown(rock.diameter_m / 2).contains(rock.position))
            tallest = std::max(tallest, rock.height_m);
    });
    return tallest;
}

/// The mean height of the skyline above level, all round.
double enclosure_deg(const Raster<double>& ground, const Grid& grid, const dvec3& eye) {
    constexpr int azimuths = 12;
    double sum = 0;
    for (int i = 0; i < azimuths; ++i) {
        double highest = 0;
        for (int step = 0; step <= 24; ++step) {
            const double distance = sight_m / std::exp2(step / 4.0);
            const dvec2 index = grid.index(dvec2(eye) + distance * dvec2(bearing(360.0 * i / azimuths, 0)));
            highest = std::max(
                highest, (bilinear(index, [&](int x, int y) { return ground.at(x, y); }) - eye.z) / distance);
        }
        sum += degrees(std::atan(highest));
    }
    return sum / azimuths;
}

}  // namespace

std::vector<dvec2> find_lane(const Terrain& terrain) {
    const Grid fine{1, {-0.5, -0.5}};
    const Grid wide{8};
    const Raster<double> near =
        terrain.sample(fine, Window{}.grown(search_m + half_length_m + 3), {.ground = true}).ground;
    const Raster<double> far =
        terrain.sample(wide, wide.covering(Bounds::around({0, 0}, search_m + sight_m + 60)), {.ground = true})
            .ground;

    dvec2 best(0);
    double least_cost = std::numeric_limits<double>::infinity();
    for_each_texel({-8, -40, 17, 81}, [&](int i, int j) {
        const ivec2 middle(i * search_m / 8, j * search_m / 40);
        const ivec2 stop = middle + ivec2(half_length_m - round_int(view_delay_s), 0);
        const dvec3 eye(stop, near.at(stop.x, stop.y) + terrain.config().rover.eye_height_m);
        // In degrees. A wheel can take a rock of 15 cm and a slope of 10 degrees; beyond those, each counts
        // heavily.
        const double slope = steepest_deg(near, middle);
        const double cost = 0.1 * slope + 2 * std::max(slope - 10, 0.0) +
                            100 * std::max(tallest_rock_m(terrain, middle) - 0.15, 0.0) +
                            enclosure_deg(far, wide, eye) + 0.002 * glm::length(dvec2(middle));
        if (cost >= least_cost) return;
        least_cost = cost;
        best = middle;
    });
    return {best + dvec2(half_length_m, 0), best - dvec2(half_length_m, 0)};
}

}  // namespace moonsite
