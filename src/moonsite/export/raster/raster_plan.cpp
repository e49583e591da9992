#include "moonsite/export/raster/raster_plan.h"

#include <fmt/ranges.h>

#include <mutex>

#include "moonsite/core/parallel.h"
#include "moonsite/core/progress.h"
#include "moonsite/dem/gdal.h"

namespace moonsite {

std::string RasterPlan::crs_unit() const {
    if (crs->IsGeographic() != 0) return "degrees";
    const char* label = nullptr;
    return crs->GetLinearUnits(&label) == 1 ? "m" : label;
}

std::string RasterPlan::recipe() const {
    const std::string text = fmt::format("{} {} {} {} {} {}", name, static_cast<int>(type), window.width,
                                         window.height, transform, origin);
    return hash_of({bytes_of(text)});
}

RasterPlan RasterPlan::cropped(const Window& part) const {
    RasterPlan plan = *this;
    plan.window = part;
    GDALApplyGeoTransform(std::array(transform).data(), part.x - window.x, window.y_end() - part.y_end(),
                          &plan.transform[0], &plan.transform[3]);
    return plan;
}

RasterPlan RasterPlan::rescaled(GDALDataType new_type, double offset, double step) const {
    RasterPlan plan = *this;
    plan.type = new_type;
    plan.origin += fmt::format(" less {} over {}", offset, step);
    plan.sample = [source = sample, offset, step](const Window& part) {
        Raster<double> values = source(part);
        for_each_texel(part, [&](int x, int y) { values.at(x, y) = (values.at(x, y) - offset) / step; });
        return values;
    };
    return plan;
}

dvec2 RasterPlan::range() const {
    const Tiling blocks{window};
    Progress progress("range", blocks.count());
    dvec2 all = dvec2(1, -1) * std::numeric_limits<double>::max();
    std::mutex mutex;
    parallel_for(blocks.count(), [&](std::size_t n) {
        const Raster<double> values = sample(blocks.texels(blocks.nth(n)));
        for (int y = values.window().y; y < values.window().y_end(); ++y) {
            const auto [low, high] = std::ranges::minmax(values.row(y));
            const std::scoped_lock lock(mutex);
            all = {std::min(all.x, low), std::max(all.y, high)};
        }
        progress.advance();
    });
    return all;
}

GDALDataType fitting_type(const SiteFrame& frame, const RasterLayer& layer, double pixel_m) {
    if (layer.is_labels()) return GDT_Byte;
    return layer.unit == "m" && needs_float64(frame, pixel_m) ? GDT_Float64 : GDT_Float32;
}

RasterPlan plan_raster(const SiteFrame& frame, const RasterLayer& layer, const Region& region) {
    start_gdal();
    const Grid grid = region.grid;
    const Bounds bounds = grid.bounds(region.window);
    return {layer.name,
            layer.unit,
            fitting_type(frame, layer, grid.texel_m),
            region.window,
            {bounds.min.x, grid.texel_m, 0, bounds.max.y, 0, -grid.texel_m},
            std::make_shared<OGRSpatialReference>(site_crs(frame.place())),
            [layer, grid](const Window& part) { return layer.sample(grid, part); },
            bounds,
            grid.texel_m,
            layer.settings};
}

}  // namespace moonsite
