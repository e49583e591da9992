#include "moonsite/geo/frame.h"

namespace moonsite {

dvec3 direction_of(Place place) {
    const double latitude = radians(place.latitude_deg);
    const double longitude = radians(place.longitude_deg);
    return {std::cos(latitude) * std::cos(longitude), std::cos(latitude) * std::sin(longitude),
            std::sin(latitude)};
}

Place place_of(const dvec3& direction) {
    return {elevation_deg(direction), degrees(std::atan2(direction.y, direction.x))};
}

SiteFrame::SiteFrame(Place place, double origin_height_m) : place_(place), origin_height_m_(origin_height_m) {
    const dvec3 up = direction_of(place);
    const dvec3 east = direction_of({0, place.longitude_deg + 90});
    axes_ = {east, glm::cross(up, east), up};
}

dvec3 SiteFrame::direction(dvec2 map) const {
    return axes_ * local_direction(map);
}

dvec2 SiteFrame::map_position(const dvec3& direction) const {
    return moon_radius_m * dvec2(glm::dot(direction, axes_[0]), glm::dot(direction, axes_[1]));
}

dvec3 SiteFrame::map_and_height(const dvec3& point) const {
    const double radius = moon_radius_m + origin_height_m_;
    const double distance = glm::length(point + dvec3(0, 0, radius));
    return {dvec2(point) * (moon_radius_m / distance), distance - radius};
}

dvec3 bearing(double azimuth_deg, double elevation_deg) {
    return direction_of({elevation_deg, 90 - azimuth_deg});
}

dmat3 attitude(double heading_deg, double pitch_deg, double roll_deg) {
    const dvec3 forward = bearing(heading_deg, pitch_deg);
    const dvec3 level = bearing(heading_deg + 90, 0);
    const dvec3 right =
        level * std::cos(radians(roll_deg)) - glm::cross(level, forward) * std::sin(radians(roll_deg));
    return {right, forward, glm::cross(right, forward)};
}

double azimuth_deg(const dvec3& direction) {
    return std::fmod(degrees(std::atan2(direction.x, direction.y)) + 360, 360);
}

double elevation_deg(const dvec3& direction) {
    return degrees(std::atan2(direction.z, std::hypot(direction.x, direction.y)));
}

}  // namespace moonsite
