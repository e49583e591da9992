#include "moonsite/dem/gdal.h"

#include <cpl_http.h>

#include <mutex>

namespace moonsite {
namespace {

/// GDAL's file systems in the cloud. Each may also end in `_streaming`.
constexpr std::array remote_systems{"/vsicurl", "/vsis3",    "/vsigs",   "/vsiaz",     "/vsiadls",
                                    "/vsioss",  "/vsiswift", "/vsihdfs", "/vsiwebhdfs"};

constexpr const char* no_network = "no file may send Moonsite to the network";

void shut_off_network() {
    // File systems that find nothing take the place of the remote ones. GDAL keeps the names that it is
    // given.
    static std::vector<std::string> prefixes{"/vsicurl?"};
    for (const std::string system : remote_systems)
        prefixes.insert(prefixes.end(), {system + "/", system + "_streaming/"});
    VSIFilesystemPluginCallbacksStruct* nothing = VSIAllocFilesystemPluginCallbacksStruct();
    nothing->open = [](void*, const char* name, const char*) -> void* {
        CPLError(CE_Failure, CPLE_OpenFailed, "%s: %s", name, no_network);
        return nullptr;
    };
    nothing->stat = [](void*, const char*, VSIStatBufL*, int) { return -1; };
    for (const std::string& prefix : prefixes) VSIInstallPluginHandler(prefix.c_str(), nothing);
    VSIFreeFilesystemPluginCallbacksStruct(nothing);

    // Most drivers fetch through one function, which now fails.
    const auto refuse = [](const char* url, CSLConstList, GDALProgressFunc, void*, CPLHTTPFetchWriteFunc,
                           void*, void*) {
        CPLError(CE_Failure, CPLE_OpenFailed, "%s: %s", url, no_network);
        auto* result = static_cast<CPLHTTPResult*>(CPLCalloc(1, sizeof(CPLHTTPResult)));
        result->nStatus = 1;
        result->pszErrBuf = CPLStrdup(no_network);
        return result;
    };
    CPLHTTPSetFetchCallback(refuse, nullptr);

    // These have their own connections.
    for (const char* name : {"HTTP", "WMS", "WMTS", "WCS", "PostGISRaster", "PostgreSQL", "MySQL",
                             "MSSQLSpatial", "ODBC", "OGR_OGDI"}) {
        GDALDriver* driver = GetGDALDriverManager()->GetDriverByName(name);
        if (driver == nullptr) continue;
        GetGDALDriverManager()->DeregisterDriver(driver);
        GDALDestroyDriver(driver);
    }
    OSRSetPROJEnableNetwork(FALSE);
}

}  // namespace

void start_gdal() {
    static std::once_flag started;
    std::call_once(started, [] {
        CPLSetErrorHandler(CPLQuietErrorHandler);
        GDALSetCacheMax64(GIntBig{64} << 20U);
        // By default, the rest of a JPEG that is cut short comes out grey.
        CPLSetConfigOption("GDAL_ERROR_ON_LIBJPEG_WARNING", "TRUE");
        GDALAllRegister();
        shut_off_network();
    });
}

bool is_remote(std::string_view path) {
    const auto has = [&](std::string_view part) { return path.find(part) != std::string_view::npos; };
    return has("http://") || has("https://") || has("ftp://") ||
           std::ranges::any_of(remote_systems, [&](const std::string& system) {
               return has(system + "/") || has(system + "_streaming/");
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
