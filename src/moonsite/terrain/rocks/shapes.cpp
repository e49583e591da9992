// A shape is the union of three blocks, each an ellipsoid cut by planes, and is then roughened. Where blocks
// meet they leave the steps and hollows of a broken stone. The numbers are fitted to the convexity of scanned
// Apollo samples.
#include "moonsite/terrain/rocks/shapes.h"

#include <mutex>
#include <vector>

#include "moonsite/terrain/rocks/random_direction.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "moonsite/terrain/rocks/shapes.cpp"
#include <hwy/foreach_target.h>

#include "moonsite/terrain/rocks/shapes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace moonsite::HWY_NAMESPACE {

struct Block {
    explicit Block(Random& random) : long_axis(random_direction<3>(random)) {
        for (glm::vec3& plane : planes) {
            plane = random_direction<3>(random);
            const float reach = 0.62F + 0.38F * square(glm::dot(plane, long_axis));
            plane /= reach * static_cast<float>(random.uniform(0.55, 0.92));
        }
    }

    /// The inverse of its radius. Edges are rounded over `softness`.
    HWY_INLINE Floats nearness(const Points& direction, float softness) const {
        const auto along = [&](const glm::vec3& v) HWY_ATTR { return direction.dot({v.x, v.y, v.z}); };
        Floats most = sqrt(2.1F - 1.25F * along(long_axis) * along(long_axis));
        for (const glm::vec3& plane : planes) {
            const Floats overlap = max(softness - abs(most - along(plane)), 0);
            most = max(most, along(plane)) + overlap * overlap * (0.25F / softness);
        }
        return most;
    }

    glm::vec3 long_axis;
    std::array<glm::vec3, 12> planes{};  ///< Each one's normal over its distance.
};

/// Of the vertices from column x of row y.
HWY_INLINE Points directions_from(int x, int y) {
    constexpr float half = RadialShape::cells / 2.0F;
    const Floats u = min(Floats(hn::Iota(FloatTag(), static_cast<float>(x))), 2 * half) / half - 1;
    const Floats v = static_cast<float>(y) / half - 1;
    const Floats z = 1 - abs(u) - abs(v);
    const Floats fold = max(-z, 0);
    const Points direction{u - select(u < 0, -fold, fold), v - select(v < 0, -fold, fold), z};
    return direction * (1 / sqrt(direction.squared()));
}

void make_shape(int number, RadialShape& shape) {
    Random random(Key(0, Layer::rock_shape).hashed_with(number));
    const float wear = static_cast<float>(number) / (rock_shape_count - 1);
    const std::array blocks{Block(random), Block(random), Block(random)};
    const glm::vec3 noise_origin = 100.0F * glm::vec3(random_direction<3>(random));

    std::vector<float> radii(shape.pairs.size());
    Points low{0, 0, 0};
    Points high{0, 0, 0};
    for (int y = 0; y <= RadialShape::cells; ++y) {
        for (int x = 0; x < 1 << RadialShape::row_bits; x += lanes) {
            const Points direction = directions_from(x, y);
            Floats nearness = HUGE_VALF;
            for (const Block& block : blocks)
                nearness = min(nearness, block.nearness(direction, 0.03F + 0.2F * wear));

            // Broad ridges and fine crevices, which wear softens.
            Floats radius = 1 / nearness;
            Points place =
                direction * (2.4F * radius) + Points{noise_origin.x, noise_origin.y, noise_origin.z};
            radius = radius * (1 + 0.3F * lattice_noise(place * 0.6F).value);
            float amplitude = 0.08F;
            for (int octave = 0; octave < 5; ++octave) {
                const Floats noise = lattice_noise(place).value;
                const Floats creased = 1.5F * (octave < 2 ? 0.3F - abs(noise) : abs(noise) - 0.3F);
                radius = radius + amplitude * between(creased, noise, 0.2F + 0.5F * wear);
                place = transformed(octave_turn, place) * 2;
                amplitude *= 0.55F - 0.07F * wear;
            }
            store(radius, &radii[(y << RadialShape::row_bits) + x]);
            const Points point = direction * radius;
            low = {min(low.x, point.x), min(low.y, point.y), min(low.z, point.z)};
            high = {max(high.x, point.x), max(high.y, point.y), max(high.z, point.z)};
        }
    }

    const float per_largest = 1 / std::ranges::max(radii);
    const auto least = [&](const Points& p) HWY_ATTR {
        return dvec3(least_lane(p.x), least_lane(p.y), least_lane(p.z)) * double{per_largest};
    };
    shape.extent = {least(low), -least(high * -1)};
    const auto code = [&](std::size_t i) {
        return round_int(radii[i] * per_largest * RadialShape::code_of_one);
    };
    for (std::size_t i = 0; i + 1 < radii.size(); ++i) shape.pairs[i] = code(i) | code(i + 1) << 16;
}

}  // namespace moonsite::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace moonsite {

HWY_EXPORT(make_shape);

const RadialShape& rock_shape(int number) {
    static std::array<RadialShape, rock_shape_count> shapes;
    static std::array<std::once_flag, rock_shape_count> made;
    std::call_once(made.at(number), [&] { HWY_DYNAMIC_DISPATCH(make_shape)(number, shapes[number]); });
    return shapes[number];
}

}  // namespace moonsite
#endif
