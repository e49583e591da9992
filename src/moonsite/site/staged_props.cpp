#include "moonsite/site/staged_props.h"

#include "moonsite/core/error.h"
#include "moonsite/core/text.h"
#include "moonsite/props/import.h"

namespace moonsite {
namespace {

template <class Work>
void for_prop(std::size_t index, const std::string& name, Work work) {
    try {
        work();
    } catch (const InputError& error) {
        throw InputError("prop {}, '{}': {}", index + 1, name, error.what());
    }
}

}  // namespace

StagedProps stage_props(Config& config) {
    StagedProps staged;
    const std::vector<dvec2>& path = config.rover.waypoints_m;
    const dvec2 ahead =
        path.size() > 1 && path[1] != path[0] ? glm::normalize(path[1] - path[0]) : dvec2(-1, 0);
    std::array<double, 2> ends_m{24, 20};  // of the rows on the right and on the left
    for (std::size_t i = 0; i < config.props.size(); ++i) {
        PropConfig& prop = config.props[i];
        prop.name = prop_name(prop);
        for_prop(i, prop.name, [&] {
            if (prop.position_m.size() > 1 ||
                (!prop.position_m.empty() && glm::length(prop.position_m[0]) > 10e3))
                throw InputError("position_m must be one point, within 10 km of the site");
            std::vector<std::string> notices;
            PropModel model = load_model(prop, notices);
            staged.stored_models.push_back(encode_model(model));
            model = dressed(std::move(model), prop);
            const double radius_m = footprint_radius_m(model);
            prop.cleared_m = std::max(prop.cleared_m, radius_m);
            if (prop.position_m.empty()) {
                double& along_m = ends_m.at(i % 2);
                prop.position_m = {path[0] + ahead * (along_m + radius_m) +
                                   dvec2(ahead.y, -ahead.x) * (radius_m + 1.5) * (i % 2 == 0 ? 1.0 : -1.0)};
                along_m += 2 * radius_m + 1;
            }
            staged.summaries.push_back(
                {prop.name, box_round(model).size(), model.triangles.size(), prop.position_m[0], notices});
            staged.props.push_back({prop.name, std::move(model), {}});
        });
        prop.model = fmt::format("prop-{}.cbor", i + 1);
    }
    return staged;
}

std::vector<PropRecord> settle_props(std::span<Prop> props, const Config& config, const SiteFrame& frame,
                                     const Atlas& atlas) {
    std::vector<PropRecord> records;
    for (std::size_t i = 0; i < props.size(); ++i) {
        Prop& prop = props[i];
        for_prop(i, prop.name,
                 [&] { prop.stance = settle(prop.model, config.props[i], frame, atlas.height_field()); });
        PropRecord& record = records.emplace_back(PropRecord{prop.stance, box_round(prop.model).size(), {}});
        const double distance_m = 1.25 * glm::length(record.size_m) + 0.3;
        constexpr int places = 36;
        for (int place = 0; place < places; ++place) {
            const dvec2 map =
                config.props[i].position_m[0] + distance_m * dvec2(bearing(360.0 * place / places, 0));
            record.viewpoints.push_back(frame.cartesian(map, atlas.height_m(map).value_or(0)));
        }
    }
    return records;
}

}  // namespace moonsite
