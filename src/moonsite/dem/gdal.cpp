#include "moonsite/dem/gdal.h"

#include <mutex>

namespace moonsite {

void start_gdal() {
    static std::once_flag started;
    std::call_once(started, [] {
        CPLSetErrorHandler(CPLQuietErrorHandler);
        GDALSetCacheMax64(GIntBig{64} << 20U);
        GDALAllRegister();
    });
}

OGRSpatialReference site_crs(Place site) {
    OGRSpatialReference crs;
    crs.SetProjCS("Moonsite orthographic");
    crs.SetGeogCS("Moon (2015) - Sphere / Ocentric", "Moon (2015) - Sphere", "Moon (2015) - Sphere",
                  moon_radius_m, 0, "Reference Meridian", 0);
    crs.SetOrthographic(site.latitude_deg, std::remainder(site.longitude_deg, 360), 0, 0);
    crs.SetAxisMappingStrategy(OAMS_TRADITIONAL_GIS_ORDER);
    return crs;
}

void transform_points(OGRCoordinateTransformation& transformation, std::span<dvec2> points) {
    std::vector<double> x;
    std::vector<double> y;
    for (const dvec2 point : points) {
        x.push_back(point.x);
        y.push_back(point.y);
    }
    std::vector<int> succeeded(points.size());
    transformation.Transform(static_cast<int>(points.size()), x.data(), y.data(), nullptr, succeeded.data());
    for (std::size_t i = 0; i < points.size(); ++i)
        points[i] = succeeded[i] != 0 ? dvec2(x[i], y[i]) : dvec2(std::nan(""));
}

}  // namespace moonsite
