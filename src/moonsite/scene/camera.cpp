#include "moonsite/scene/camera.h"

#include <glm/matrix.hpp>

namespace moonsite {

std::optional<dvec3> Lens::ray(dvec2 pixel) const {
    const double y = (pixel.y - centre_px.y) / focal_px.y;
    return projection.unproject({(pixel.x - centre_px.x - skew_px * y) / focal_px.x, y});
}

dvec2 Lens::pixel(const dvec3& point) const {
    const dvec2 image = projection.project(point);
    return centre_px + focal_px * image + dvec2(skew_px * image.y, 0);
}

dvec2 Lens::shift(dvec2 from, dvec2 to) const {
    if (projection.model() != LensModel::equirectangular) return to - from;
    return {std::remainder(to.x - from.x, 2 * pi * focal_px.x), to.y - from.y};
}

PixelSides Lens::sides(const dvec3& direction) const {
    // Projecting needs no iteration, so its Jacobian is taken, and inverted.
    constexpr double step = 1e-7;
    const dvec3 first =
        glm::normalize(glm::cross(std::abs(direction.y) < 0.5 ? dvec3(0, 1, 0) : dvec3(1, 0, 0), direction));
    const dvec3 second = glm::cross(direction, first);
    const dvec2 centre = pixel(direction);
    const glm::dmat2 turns = step * glm::inverse(glm::dmat2(shift(centre, pixel(direction + first * step)),
                                                            shift(centre, pixel(direction + second * step))));
    return {first * turns[0].x + second * turns[0].y, first * turns[1].x + second * turns[1].y};
}

std::optional<dmat3> as_rotation(const dmat3& matrix) {
    constexpr double most_rounding = 0.02;
    const dmat3 error = glm::transpose(matrix) * matrix - dmat3(1);
    const double size = glm::length(error[0]) + glm::length(error[1]) + glm::length(error[2]);
    if (!(size < 3 * most_rounding) || glm::determinant(matrix) < 0) return {};
    // Newton's iteration for the polar decomposition, which doubles the digits each time.
    dmat3 rotation = matrix;
    for (int i = 0; i < 4; ++i) rotation = (rotation + glm::transpose(glm::inverse(rotation))) / 2.0;
    return rotation;
}

}  // namespace moonsite
