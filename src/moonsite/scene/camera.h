#pragma once

#include "moonsite/core/math.h"

namespace moonsite {

/// A pinhole. The centre of the top left pixel is at (0, 0).
struct Lens {
    dvec2 focal_px{1};
    dvec2 centre_px{0};

    static Lens with_field(ivec2 size, double horizontal_deg) {
        return {dvec2(size.x / 2.0 / std::tan(radians(horizontal_deg) / 2)), dvec2(size - 1) / 2.0};
    }

    /// The unit direction that a point of the image sees, in the camera's axes.
    dvec3 direction(dvec2 pixel) const {
        return glm::normalize(dvec3((pixel - centre_px) * (1.0 / focal_px), 1));
    }

    /// Where a point in the camera's axes, which must be ahead of it, is in the image.
    dvec2 pixel(const dvec3& point) const { return centre_px + focal_px * dvec2(point) / point.z; }

    /// The width of the pixel that sees `direction`, in radians: the RMS of its two sides.
    double pixel_angle(const dvec3& direction) const {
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

}  // namespace moonsite
