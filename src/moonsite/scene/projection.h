// The lens models: between directions in a camera's axes, and the image of a lens of unit focal length.
#pragma once

#include <array>
#include <span>

#include "moonsite/config/rig.h"

namespace moonsite {

/// How many coefficients a model has.
std::size_t coefficient_count(LensModel model);

class Projection {
public:
    /// A pinhole.
    Projection() = default;

    /// The coefficients are in the order that `LensModel` gives; those left out are 0.
    explicit Projection(LensModel model, std::span<const double> coefficients = {});

    LensModel model() const { return model_; }
    std::span<const double> coefficients() const { return {k_.data(), coefficient_count(model_)}; }

    /// Whether a point is in the lens's field. That ends at a dome's rim, and where a fitted polynomial is
    /// about to fold back, beyond which it would show some directions twice.
    bool sees(const dvec3& point) const;

    /// Of a point that it sees.
    dvec2 project(const dvec3& point) const;

    /// The unit direction that a point of the image shows; none if that is outside the field.
    std::optional<dvec3> unproject(dvec2 image) const;

private:
    /// Radial distortion multiplies a radius r by `scale`. The radius is the angle from the optical axis in
    /// an angular model, and otherwise its tangent.
    struct Radial {
        double scale;
        double slope;  ///< The derivative of r times `scale`.
    };

    bool is_angular() const { return model_ == LensModel::fisheye || model_ == LensModel::dome; }
    Radial radial(double radius_squared) const;
    std::optional<double> undistorted_radius(double distorted) const;
    dvec2 decentring(dvec2 ideal) const;
    std::optional<dvec3> unproject_opencv(dvec2 image) const;
    void find_field();

    LensModel model_ = LensModel::pinhole;
    std::array<double, most_lens_coefficients> k_{};
    dvec3 optical_axis_{0, 0, 1};
    double widest_angle_ = pi / 2;
    double widest_radius_ = 0;
    double widest_distorted_ = 0;
};

}  // namespace moonsite
