#pragma once

#include "moonsite/scene/projection.h"

namespace moonsite {

/// How a unit direction changes from one pixel to the next.
struct PixelSides {
    dvec3 across;
    dvec3 down;

    /// Their RMS, in radians.
    double angle() const { return std::sqrt((glm::dot(across, across) + glm::dot(down, down)) / 2); }
};

/// Points and directions are in the camera's axes. The centre of the top left pixel is at (0, 0).
struct Lens {
    dvec2 focal_px{1};
    dvec2 centre_px{0};
    double skew_px = 0;  ///< The camera matrix's second element. A pinhole has none.
    Projection projection{};

    /// A pinhole.
    static Lens with_field(ivec2 size, double horizontal_deg) {
        return {dvec2(size.x / 2.0 / std::tan(radians(horizontal_deg) / 2)), dvec2(size - 1) / 2.0};
    }

    bool is_pinhole() const { return projection.model() == LensModel::pinhole; }

    /// OpenCV's K.
    dmat3 matrix() const {
        return {dvec3(focal_px.x, 0, 0), dvec3(skew_px, focal_px.y, 0), dvec3(centre_px, 1)};
    }

    /// The unit direction that a point of the image sees; none outside the lens's field.
    std::optional<dvec3> ray(dvec2 pixel) const;

    /// The same, or else the axis.
    dvec3 direction(dvec2 pixel) const {
        return is_pinhole() ? pinhole_direction(pixel) : ray(pixel).value_or(dvec3(0, 0, 1));
    }

    /// Whether a point is in the field, which may reach beyond the image.
    bool sees(const dvec3& point) const { return projection.sees(point); }

    /// Where a point that it sees is in the image.
    dvec2 pixel(const dvec3& point) const;

    /// From one point of the image to another. In a panorama, that is the short way round.
    dvec2 shift(dvec2 from, dvec2 to) const;

    /// Of the pixel that sees `direction`.
    PixelSides sides(const dvec3& direction) const;

    /// That pixel's width, in radians.
    double pixel_angle(const dvec3& direction) const {
        return is_pinhole() ? pinhole_pixel_angle(direction) : sides(direction).angle();
    }

    /// The same lens before a sensor with `factor` times as many pixels each way.
    Lens scaled(dvec2 factor) const {
        return {focal_px * factor, (centre_px + 0.5) * factor - 0.5, skew_px * factor.x, projection};
    }

    /// For inner loops that know the lens to be a pinhole.
    dvec3 pinhole_direction(dvec2 pixel) const {
        return glm::normalize(dvec3((pixel - centre_px) * (1.0 / focal_px), 1));
    }

    double pinhole_pixel_angle(const dvec3& direction) const {
        const dvec2 sides_squared = (1.0 - square(dvec2(direction))) * square(1.0 / focal_px);
        return direction.z * std::sqrt((sides_squared.x + sides_squared.y) / 2);
    }
};

/// Its axes are OpenCV's: x right, y down and z forward.
struct Camera {
    dvec3 eye{0};   ///< In Cartesian site metres.
    dmat3 axes{1};  ///< Right, down and forward, in site axes.
    ivec2 size{1280, 720};
    Lens lens = Lens::with_field(size, 80);
};

/// A camera's axes, from the right, forward and up axes of the body that it looks out of.
inline dmat3 camera_axes(const dmat3& body) {
    return {body[0], -body[2], body[1]};
}

/// An origin and axes, as they are in some outer frame.
struct Placement {
    dvec3 origin{0};
    dmat3 axes{1};

    /// From a point or a placement in this frame, to the same in the outer one.
    dvec3 operator*(const dvec3& point) const { return origin + axes * point; }
    Placement operator*(const Placement& inner) const { return {*this * inner.origin, axes * inner.axes}; }

    /// The outer frame, as it is in this one.
    Placement inverse() const { return {-origin * axes, glm::transpose(axes)}; }
};

/// The rotation that a matrix is but for rounding; none if it is not one.
std::optional<dmat3> as_rotation(const dmat3& matrix);

}  // namespace moonsite
