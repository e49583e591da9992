// The site frame. A map position (x east, y north) is orthographic about the site: it names a direction u
// from the Moon's centre, and ground of height h there is the point (R + h) u.
#pragma once

#include "moonsite/core/math.h"

namespace moonsite {

inline constexpr double moon_radius_m = 1737400;  // IAU 2009

/// Planetocentric, east-positive.
struct Place {
    double latitude_deg = 0;
    double longitude_deg = 0;

    bool operator==(const Place&) const = default;
};

/// The Moon-fixed unit vector toward a place, and back, with longitude from -180 to 180.
dvec3 direction_of(Place place);
Place place_of(const dvec3& direction);

class SiteFrame {
public:
    /// The origin is on the ground, `origin_height_m` above the sphere. At a pole, north is along the
    /// longitude.
    explicit SiteFrame(Place place, double origin_height_m = 0);

    Place place() const { return place_; }
    double origin_height_m() const { return origin_height_m_; }

    /// East, north and up in Moon-fixed axes, as columns.
    const dmat3& axes() const { return axes_; }

    /// The origin in Moon-fixed metres.
    dvec3 origin() const { return axes_[2] * (moon_radius_m + origin_height_m_); }

    /// The Moon-fixed direction that a map position names, and back for the near hemisphere.
    dvec3 direction(dvec2 map) const;
    dvec2 map_position(const dvec3& direction) const;

    /// Site-centred Cartesian metres of a map position and a height above the origin's, and back.
    dvec3 cartesian(dvec2 map, double height) const {
        const double radius = moon_radius_m + origin_height_m_;
        return local_direction(map) * (radius + height) - dvec3(0, 0, radius);
    }
    dvec3 map_and_height(const dvec3& point) const;

private:
    static dvec3 local_direction(dvec2 map) {
        const dvec2 u = map / moon_radius_m;
        return {u, std::sqrt(1 - glm::dot(u, u))};
    }

    Place place_;
    double origin_height_m_;
    dmat3 axes_{1};
};

/// The unit vector, in site axes, of an azimuth clockwise from north and an elevation; and back.
dvec3 bearing(double azimuth_deg, double elevation_deg);
double azimuth_deg(const dvec3& direction);
double elevation_deg(const dvec3& direction);

/// The right, forward and up axes of a body that is turned clockwise from north, nose up, and right side
/// down.
dmat3 attitude(double heading_deg, double pitch_deg, double roll_deg);

}  // namespace moonsite
