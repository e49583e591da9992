#include "moonsite/geometry/split_boxes.h"

#include "support/support.h"

namespace moonsite::testing {

TEST_CASE("A sliver's boxes hold all of it in a fraction of the area, and keep to their allowance") {
    const Triangle compact{{{0, 0, 0}, {1, 0, 0}, {0, 1, 1}}};
    const Triangle needle{{{0, 0, 0}, {0.001, 0, 0}, {3, 4, 5}}};
    const Triangle obtuse{{{0, 0, 0}, {-2, 2.001, 1}, {-4, 4, 2}}};
    const std::array triangles{compact, needle, obtuse};
    const auto total_area = [](const SplitBoxes& split) {
        double sum = 0;
        for (const Box& box : split.boxes) sum += box.surface_area();
        return sum;
    };
    const std::size_t allowance = GENERATE(0, 40, 1000);
    const SplitBoxes split = split_boxes(triangles, allowance);
    CHECK(split.boxes.size() <= triangles.size() + allowance);
    CHECK(std::ranges::count(split.triangles, 0) == 1);
    if (allowance > 0) CHECK(total_area(split) < total_area(split_boxes(triangles, 0)) / 8);

    const auto is_held = [&](std::size_t triangle, const dvec3& point) {
        for (std::size_t i = 0; i < split.boxes.size(); ++i) {
            const dvec3 nearest = glm::clamp(point, split.boxes[i].min, split.boxes[i].max);
            if (split.triangles[i] == triangle && glm::distance(nearest, point) < 1e-12) return true;
        }
        return false;
    };
    int strays = 0;
    for (std::size_t i = 0; i < triangles.size(); ++i) {
        const auto& [a, b, c] = triangles.at(i);
        for (int step = 0; step <= 300; ++step) {
            for (const double across : {0.0, 0.4, 1.0})
                strays += is_held(i, glm::mix(a, glm::mix(b, c, across), step / 300.0)) ? 0 : 1;
        }
    }
    CHECK(strays == 0);
}

}  // namespace moonsite::testing
