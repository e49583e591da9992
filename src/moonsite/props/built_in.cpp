#include "moonsite/props/built_in.h"

#include "moonsite/geo/frame.h"

namespace moonsite {
namespace {

class Workshop {
public:
    PropModel model;

    /// For the parts that follow.
    void use(const OpaqueSurface& surface) { model.materials.push_back({surface}); }

    /// Turns an outline of (radius, distance along the axis) about the axis from `base`. With over eight
    /// sides it is shaded as round, and with `rounded` along the outline too.
    void lathe(const dvec3& base, const dvec3& axis, const std::vector<dvec2>& outline, int sides,
               bool rounded = false) {
        const dvec3 along = glm::normalize(axis);
        const dvec3 u =
            glm::normalize(glm::cross(std::abs(along.z) < 0.99 ? dvec3(0, 0, 1) : dvec3(0, 1, 0), along));
        const dvec3 v = glm::cross(along, u);
        for (std::size_t ring = 0; ring + 1 < outline.size(); ++ring) {
            for (int side = 0; side < sides; ++side) {
                const auto corner = [&](std::size_t up, int round) {
                    const auto outward = [&](double step) {
                        const double angle = 2 * pi * (std::fmod(side + step, sides) + 0.5) / sides;
                        return u * std::cos(angle) + v * std::sin(angle);
                    };
                    const std::size_t at = ring + up;
                    const dvec2 edge = rounded ? outline[std::min(at + 1, outline.size() - 1)] -
                                                     outline[std::max<std::size_t>(at, 1) - 1]
                                               : outline[ring + 1] - outline[ring];
                    return PropCorner{
                        base + outward(round) * outline[at].x + along * outline[at].y,
                        glm::normalize(outward(sides > 8 ? round : 0.5) * edge.y - along * edge.x)};
                };
                if (outline[ring].x > 0) add(corner(0, 0), corner(0, 1), corner(1, 1));
                if (outline[ring + 1].x > 0) add(corner(0, 0), corner(1, 1), corner(1, 0));
            }
        }
    }

    void rod(const dvec3& from, const dvec3& to, double radius, int sides = 10) {
        const double length = glm::distance(from, to);
        lathe(from, to - from, {{0, 0}, {radius, 0}, {radius, length}, {0, length}}, sides);
    }

    void ball(const dvec3& centre, double radius) {
        constexpr int rings = 16;
        std::vector<dvec2> outline;
        for (int i = 0; i <= rings; ++i)
            outline.emplace_back(i % rings == 0 ? 0 : radius * std::sin(pi * i / rings),
                                 -radius * std::cos(pi * i / rings));
        lathe(centre, {0, 0, 1}, outline, 2 * rings, true);
    }

    /// The columns of `half` run from its centre to the middles of three faces, right-handed.
    void block(const dvec3& centre, const dmat3& half) {
        for (int face = 0; face < 6; ++face) {
            const double sign = face < 3 ? 1 : -1;
            const dvec3 out = sign * half[face % 3];
            const auto corner = [&](double a, double b) {
                return PropCorner{centre + out + sign * a * half[(face + 1) % 3] + b * half[(face + 2) % 3],
                                  glm::normalize(out)};
            };
            add(corner(-1, -1), corner(1, -1), corner(1, 1));
            add(corner(-1, -1), corner(1, 1), corner(-1, 1));
        }
    }

    void block(const dvec3& centre, const dvec3& half) {
        block(centre, dmat3(half.x, 0, 0, 0, half.y, 0, 0, 0, half.z));
    }

private:
    void add(const PropCorner& a, const PropCorner& b, const PropCorner& c) {
        model.triangles.push_back({{a, b, c}, static_cast<std::uint32_t>(model.materials.size() - 1)});
    }
};

constexpr dvec3 up(0, 0, 1);

}  // namespace

PropModel lander() {
    Workshop shop;
    const std::array legs{bearing(0, 0), bearing(90, 0), bearing(180, 0), bearing(270, 0)};
    shop.use({{0.7, 0.4, 0.1}, 0.8, 0.55});  // gold foil
    shop.lathe({0, 0, 1.15}, up, {{0, 0}, {1.6, 0}, {1.85, 0.2}, {1.85, 1.5}, {0, 1.5}}, 8);
    for (const dvec3& out : legs) {
        const dvec3 side = glm::cross(out, up);
        const dvec3 foot = 2.9 * out + 0.14 * up;
        const dvec3 hip = 2.0 * out + 2.45 * up;
        const dvec3 knee = glm::mix(foot, hip, 0.42);
        shop.rod(knee, hip, 0.09);
        shop.lathe(2.9 * out, up, {{0, 0}, {0.25, 0}, {0.4, 0.14}, {0, 0.14}}, 20);
        for (const double hand : {-0.62, 0.62}) {
            shop.rod(knee, 1.65 * out + hand * side + 1.3 * up, 0.045);
            shop.rod(hip, 1.65 * out + hand * side + 2.55 * up, 0.04);
        }
    }

    shop.use({{0.8, 0.8, 0.82}, 0.8, 0.45});  // aluminium
    for (const dvec3& out : legs) shop.rod(2.9 * out + 0.14 * up, 2.45 * out + 1.3 * up, 0.06);
    const dvec3 bottom(0, 2.85, 0.7);
    const dvec3 top(0, 2.12, 2.65);
    const dvec3 rail(0.27, 0, 0);
    for (const dvec3 offset : {rail, -rail}) shop.rod(bottom + offset, top + offset, 0.02);
    for (int rung = 0; rung < 8; ++rung)
        shop.rod(glm::mix(bottom, top, rung / 8.0) - rail, glm::mix(bottom, top, rung / 8.0) + rail, 0.016);
    shop.block({0, 1.65, 2.68}, dvec3(0.4, 0.5, 0.025));
    shop.rod({-0.7, -0.5, 4.3}, {-0.95, -0.6, 5.25}, 0.03);
    shop.rod({0.6, 0.3, 4.4}, {0.7, 0.35, 5.6}, 0.012);

    shop.use({{0.3, 0.295, 0.275}, 0, 0.6});  // painted panels
    shop.lathe({0, 0, 2.65}, up, {{0.95, 0}, {1.3, 0.45}, {1.3, 1.35}, {0.8, 1.95}, {0, 1.95}}, 8);
    shop.lathe({0, 0, 4.6}, up, {{0.42, 0}, {0.42, 0.22}, {0, 0.22}}, 20);
    shop.block({0, -1.4, 3.6}, dvec3(0.75, 0.25, 0.5));
    shop.lathe({-0.95, -0.6, 5.2}, {-0.5, 0.3, 0.8}, {{0, 0}, {0.16, 0.015}, {0.3, 0.06}, {0.42, 0.13}}, 20,
               true);
    for (const double x : {-1.35, 1.35}) shop.ball({x, 0, 3.15}, 0.5);

    shop.use({{0.03, 0.03, 0.035}, 0, 0.4});  // black blankets, windows and nozzles
    shop.lathe({0, 0, 0.45}, up, {{0.68, 0}, {0.58, 0.3}, {0.44, 0.55}, {0.3, 0.7}}, 20, true);
    shop.block({0, 1.2, 3.35}, dvec3(0.33, 0.03, 0.3));
    shop.block({0, 1.2, 3.84}, dvec3(0.4, 0.015, 0.09));
    for (const double azimuth : {45, 135, 225, 315}) {
        const dvec3 out = bearing(azimuth, 0);
        shop.block(1.71 * out + 1.95 * up, dmat3(0.5 * glm::cross(out, up), 0.02 * out, 0.45 * up));
        shop.rod(1.15 * out + 3.75 * up, 1.55 * out + 3.75 * up, 0.07);
        for (const double way : {-1, 1})
            shop.lathe(1.5 * out + 3.75 * up, way * up, {{0.03, 0}, {0.04, 0.12}, {0.09, 0.3}}, 10);
    }
    return std::move(shop.model);
}

PropModel calibration_target() {
    Workshop shop;
    const dmat3 board =
        attitude(0, -60, 0) * dmat3(-1, 0, 0, 0, -1, 0, 0, 0, 1);  // across, up its face, and out
    const dvec3 centre(0, 0, 0.75);
    const auto panel = [&](const dvec3& at, const dvec3& half) {
        shop.block(centre + board * at, dmat3(board[0] * half.x, board[1] * half.y, board[2] * half.z));
    };
    shop.use({dvec3(0.05), 0, 0.9});
    panel({0, 0, 0}, {0.78, 0.29, 0.012});
    shop.block({0, 0.36, 0.2}, dvec3(0.78, 0.14, 0.01));
    for (const double x : {-0.74, 0.74}) {
        shop.rod({x, 0.42, 0}, {x, 0.42, 0.2}, 0.018);
        shop.rod({x, 0.3, 0.2}, {x, -0.16, 0.98}, 0.018);
        shop.rod({x, -0.45, 0}, {x, -0.16, 0.98}, 0.018);
    }
    constexpr std::array<dvec3, 6> colours{{{0.6, 0.05, 0.05},
                                            {0.05, 0.45, 0.07},
                                            {0.04, 0.07, 0.55},
                                            {0.05, 0.45, 0.6},
                                            {0.55, 0.07, 0.4},
                                            {0.8, 0.62, 0.03}}};
    for (std::size_t i = 0; i < colours.size(); ++i) {
        for (const int row : {1, -1}) {
            shop.use({row > 0 ? dvec3(target_greys.at(i)) : colours.at(i), 0, 1, 1});
            panel({0.25 * (static_cast<double>(i) - 2.5), 0.135 * row, 0.013}, {0.11, 0.115, 0.002});
        }
    }
    const std::array<OpaqueSurface, 5> spheres{{{dvec3(0.5), 0, 1},
                                                {dvec3(0.5), 0, 0.25},
                                                {dvec3(0.9), 1, 0.6},
                                                {dvec3(0.9), 1, 0.25},
                                                {{1, 0.77, 0.34}, 1, 0.4}}};
    double x = 0.6;
    for (const OpaqueSurface& surface : spheres) {
        shop.use(surface);
        shop.ball({x, 0.38, 0.31}, 0.1);
        x -= 0.3;
    }
    return std::move(shop.model);
}

}  // namespace moonsite
