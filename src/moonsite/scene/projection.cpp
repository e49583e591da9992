#include "moonsite/scene/projection.h"

#include <cassert>

namespace moonsite {
namespace {

/// Inverses are found to this part of a focal length.
constexpr double inverse_tolerance = 1e-10;
constexpr int most_inverse_steps = 60;

/// A field ends where a pixel has grown twenty times as wide as it is on the axis.
constexpr double least_magnification = 0.05;

/// The part of `point` that is across a unit axis.
dvec3 across_axis(const dvec3& point, const dvec3& axis) {
    return point - axis * glm::dot(point, axis);
}

}  // namespace

std::size_t coefficient_count(LensModel model) {
    switch (model) {
        case LensModel::opencv:
            return most_lens_coefficients;
        case LensModel::fisheye:
            return 4;
        case LensModel::cahvor:
            return 5;
        default:
            return 0;
    }
}

Projection::Projection(LensModel model, std::span<const double> coefficients) : model_(model) {
    assert(coefficients.size() <= coefficient_count(model));
    std::ranges::copy(coefficients, k_.begin());
    if (model == LensModel::cahvor) {
        assert(std::hypot(k_[3], k_[4]) < 1);
        optical_axis_ = {k_[3], k_[4], std::sqrt(1 - square(k_[3]) - square(k_[4]))};
    }
    if (model != LensModel::pinhole && model != LensModel::equirectangular) find_field();
}

void Projection::find_field() {
    constexpr int steps_per_degree = 10;
    constexpr double step = pi / 180 / steps_per_degree;
    const int widest_deg = model_ == LensModel::dome ? 90 : is_angular() ? 179 : 89;
    widest_angle_ = 0;
    for (int i = 1; i <= widest_deg * steps_per_degree; ++i) {
        const double radius = is_angular() ? i * step : std::tan(i * step);
        const double distorted = radius * radial(square(radius)).scale;
        if (!std::isfinite(distorted) || distorted - widest_distorted_ < least_magnification * step) return;
        widest_angle_ = i * step;
        widest_radius_ = radius;
        widest_distorted_ = distorted;
    }
}

Projection::Radial Projection::radial(double radius_squared) const {
    const double s = radius_squared;
    // The derivative of r f(r^2) is f + 2 r^2 f'.
    const auto with_slope = [&](double f, double derivative) { return Radial{f, f + 2 * s * derivative}; };
    if (is_angular()) {
        return with_slope(1 + s * (k_[0] + s * (k_[1] + s * (k_[2] + s * k_[3]))),
                          k_[0] + s * (2 * k_[1] + s * (3 * k_[2] + s * 4 * k_[3])));
    }
    if (model_ == LensModel::cahvor)
        return with_slope(1 + k_[0] + s * (k_[1] + s * k_[2]), k_[1] + 2 * s * k_[2]);
    const double per_divisor = 1 / (1 + s * (k_[5] + s * (k_[6] + s * k_[7])));
    const double ratio = (1 + s * (k_[0] + s * (k_[1] + s * k_[4]))) * per_divisor;
    return with_slope(
        ratio, (k_[0] + s * (2 * k_[1] + s * 3 * k_[4]) - ratio * (k_[5] + s * (2 * k_[6] + s * 3 * k_[7]))) *
                   per_divisor);
}

/// Newton's method, which bisects whenever it would leave the bracket.
std::optional<double> Projection::undistorted_radius(double distorted) const {
    if (distorted > widest_distorted_) return {};
    double low = 0;
    double high = widest_radius_;
    double radius = std::min(distorted, high);
    for (int i = 0; i < most_inverse_steps; ++i) {
        const Radial at = radial(square(radius));
        const double excess = radius * at.scale - distorted;
        if (std::abs(excess) < inverse_tolerance) return radius;
        (excess > 0 ? high : low) = radius;
        radius -= excess / at.slope;
        const bool is_bracketed = radius > low && radius < high;
        if (!is_bracketed) radius = (low + high) / 2;
    }
    return {};
}

/// OpenCV's tangential and thin-prism terms.
dvec2 Projection::decentring(dvec2 ideal) const {
    const double s = glm::dot(ideal, ideal);
    const dvec2 tangential(k_[3], k_[2]);
    const dvec2 prism(k_[8] + s * k_[9], k_[10] + s * k_[11]);
    return 2 * glm::dot(tangential, ideal) * ideal + s * (tangential + prism);
}

bool Projection::sees(const dvec3& point) const {
    if (model_ == LensModel::pinhole) return point.z > 0;
    return model_ == LensModel::equirectangular || angle_between(point, optical_axis_) <= widest_angle_;
}

dvec2 Projection::project(const dvec3& point) const {
    switch (model_) {
        case LensModel::pinhole:
            break;
        case LensModel::opencv: {
            const dvec2 ideal = dvec2(point) / point.z;
            return ideal * radial(glm::dot(ideal, ideal)).scale + decentring(ideal);
        }
        case LensModel::fisheye:
        case LensModel::dome: {
            const double off_axis = glm::length(dvec2(point));
            const double angle = std::atan2(off_axis, point.z);
            return off_axis > 0 ? dvec2(point) * (angle * radial(square(angle)).scale / off_axis) : dvec2(0);
        }
        case LensModel::cahvor: {
            const dvec3 across = across_axis(point, optical_axis_) / glm::dot(point, optical_axis_);
            const dvec3 bent = optical_axis_ + across * radial(glm::dot(across, across)).scale;
            return dvec2(bent) / bent.z;
        }
        case LensModel::equirectangular:
            return {std::atan2(point.x, point.z), std::atan2(point.y, glm::length(dvec2(point.x, point.z)))};
    }
    return dvec2(point) / point.z;
}

std::optional<dvec3> Projection::unproject(dvec2 image) const {
    switch (model_) {
        case LensModel::pinhole:
            break;
        case LensModel::opencv:
            return unproject_opencv(image);
        case LensModel::fisheye:
        case LensModel::dome: {
            const double distorted = glm::length(image);
            const std::optional<double> angle = undistorted_radius(distorted);
            if (!angle) return {};
            return dvec3(distorted > 0 ? image * (std::sin(*angle) / distorted) : image, std::cos(*angle));
        }
        case LensModel::cahvor: {
            const double along = glm::dot(dvec3(image, 1), optical_axis_);
            const dvec3 across = across_axis(dvec3(image, 1), optical_axis_) / along;
            const std::optional<double> radius = undistorted_radius(glm::length(across));
            if (!radius || along <= 0) return {};
            return glm::normalize(optical_axis_ + across / radial(square(*radius)).scale);
        }
        case LensModel::equirectangular:
            return dvec3(std::cos(image.y) * std::sin(image.x), std::sin(image.y),
                         std::cos(image.y) * std::cos(image.x));
    }
    return glm::normalize(dvec3(image, 1));
}

std::optional<dvec3> Projection::unproject_opencv(dvec2 image) const {
    const std::optional<double> radius = undistorted_radius(glm::length(image));
    if (!radius) return {};
    // From the radial solution, Newton's method goes on with the radial terms' Jacobian; the rest are small.
    dvec2 ideal = image / radial(square(*radius)).scale;
    for (int i = 0; i < most_inverse_steps && glm::dot(ideal, ideal) <= square(widest_radius_); ++i) {
        const double s = glm::dot(ideal, ideal);
        const Radial at = radial(s);
        const dvec2 excess = ideal * at.scale + decentring(ideal) - image;
        if (glm::dot(excess, excess) < square(2 * inverse_tolerance)) return glm::normalize(dvec3(ideal, 1));
        const dvec2 outward = ideal * (glm::dot(excess, ideal) / s);
        ideal -= outward / at.slope + (excess - outward) / at.scale;
    }
    return {};
}

}  // namespace moonsite
