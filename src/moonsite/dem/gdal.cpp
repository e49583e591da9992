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

}  // namespace moonsite
