#include "moonsite/tracer/hardware.h"

#if __has_include(<embree4/rtcore.h>)
#include <embree4/rtcore.h>
#else
#include <embree3/rtcore.h>
#endif

#include "moonsite/core/error.h"

namespace moonsite {
namespace {

/// Embree 4 dropped the context that Embree 3's queries take.
template <auto query, class EmbreeRay>
void ask(RTCScene scene, EmbreeRay& ray) {
#if RTC_VERSION_MAJOR >= 4
    query(scene, &ray, nullptr);
#else
    RTCIntersectContext context{};
    rtcInitIntersectContext(&context);
    query(scene, &context, &ray);
#endif
}

std::shared_ptr<RTCSceneTy> build_scene(RTCDevice device, const PropModel& model) {
    const std::size_t count = model.triangles.size();
    const std::shared_ptr<RTCGeometryTy> mesh(rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE),
                                              rtcReleaseGeometry);
    auto* corners = static_cast<vec3*>(rtcSetNewGeometryBuffer(mesh.get(), RTC_BUFFER_TYPE_VERTEX, 0,
                                                               RTC_FORMAT_FLOAT3, sizeof(vec3), 3 * count));
    auto* indices = static_cast<unsigned*>(rtcSetNewGeometryBuffer(
        mesh.get(), RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, 3 * sizeof(unsigned), count));
    if (corners == nullptr || indices == nullptr) throw std::bad_alloc();
    for (unsigned i = 0; i < 3 * count; ++i) {
        corners[i] = model.triangles[i / 3].corners[i % 3].position;
        indices[i] = i;
    }
    rtcCommitGeometry(mesh.get());
    std::shared_ptr<RTCSceneTy> scene(rtcNewScene(device), rtcReleaseScene);
    rtcSetSceneFlags(scene.get(), RTC_SCENE_FLAG_ROBUST);
    rtcAttachGeometry(scene.get(), mesh.get());
    rtcCommitScene(scene.get());
    if (const RTCError error = rtcGetDeviceError(device); error != RTC_ERROR_NONE)
        throw MachineError("Embree could not hold a prop: error {}", static_cast<int>(error));
    return scene;
}

/// The metres along a ray at which it enters a sphere, or 0 from inside; nothing if it misses.
std::optional<double> entry_m(const Anchor& anchor, const Ray& ray, float spread, const dvec3& centre,
                              double radius_m) {
    const dvec3 to_centre = centre - anchor.eye() - dvec3(ray.origin);
    const dvec3 direction = ray.direction;
    const double nearest_m = std::clamp<double>(glm::dot(to_centre, direction), 0, ray.end_m);
    const dvec3 gap = to_centre - direction * nearest_m;
    if (glm::dot(gap, gap) > square(radius_m + spread * nearest_m)) return std::nullopt;
    return std::max(nearest_m - 2 * radius_m, 0.0);
}

/// The ray from `skipped_m` on, in the prop's axes.
RTCRay in_axes_of(const Stance& stance, const Anchor& anchor, const Ray& ray, double skipped_m) {
    const dmat3 to_prop = glm::transpose(stance.rotation());
    const vec3 origin =
        to_prop * (anchor.eye() - stance.origin + dvec3(ray.origin) + dvec3(ray.direction) * skipped_m);
    const vec3 direction = to_prop * dvec3(ray.direction);
    return {.org_x = origin.x,
            .org_y = origin.y,
            .org_z = origin.z,
            .tnear = 0,
            .dir_x = direction.x,
            .dir_y = direction.y,
            .dir_z = direction.z,
            .time = 0,
            .tfar = ray.end_m - static_cast<float>(skipped_m),
            .mask = ~0U,
            .id = 0,
            .flags = 0};
}

int wrapped(int texel, int size, Wrap wrap) {
    if (wrap == Wrap::clamp) return std::clamp(texel, 0, size - 1);
    const int period = wrap == Wrap::mirror ? 2 * size : size;
    const int folded = texel - floor_div(texel, period) * period;
    return folded < size ? folded : period - 1 - folded;
}

/// Bilinear, after `decode` has turned each byte into a value. White if there is no image.
template <class Decode>
vec3 map_at(const TextureMap& map, vec2 uv, Decode decode) {
    if (map.rgb.empty()) return vec3(1);
    const dvec2 index = glm::clamp(dvec2(uv) * dvec2(map.size) - 0.5, -1e9, 1e9);
    vec3 value(0);
    for (int channel = 0; channel < 3; ++channel) {
        value[channel] = static_cast<float>(bilinear(index, [&](int x, int y) {
            const std::size_t row = wrapped(y, map.size.y, map.wrap);
            return decode(map.rgb[3 * (row * map.size.x + wrapped(x, map.size.x, map.wrap)) + channel]);
        }));
    }
    return value;
}

double from_srgb(std::uint8_t code) {
    static const std::array<double, 256> table = [] {
        std::array<double, 256> values{};
        for (std::size_t i = 0; i < values.size(); ++i)
            values[i] = srgb_to_linear(static_cast<std::uint8_t>(i));
        return values;
    }();
    return table[code];
}

SurfacePoint point_on(const Prop& prop, const RTCHit& hit, const Anchor& anchor, const Ray& ray,
                      float distance_m) {
    const PropTriangle& triangle = prop.model.triangles[hit.primID];
    const vec3 weights(1 - hit.u - hit.v, hit.u, hit.v);
    const auto blended = [&](auto PropCorner::* field) {
        return triangle.corners[0].*field * weights[0] + triangle.corners[1].*field * weights[1] +
               triangle.corners[2].*field * weights[2];
    };
    const dmat3 to_site = prop.stance.rotation();
    const vec3 view = dvec3(-ray.direction) * to_site;
    const vec3 facet = glm::normalize(
        glm::faceforward(vec3(hit.Ng_x, hit.Ng_y, hit.Ng_z), -view, vec3(hit.Ng_x, hit.Ng_y, hit.Ng_z)));

    // Rays leave from the curved surface that the normals describe, or its facets would shadow it (Hanika
    // 2021).
    const vec3 flat = blended(&PropCorner::position);
    vec3 start = flat + facet * (1e-4F + 1e-6F * (glm::length(ray.at(distance_m)) + glm::length(flat)));
    vec3 normal = facet * 1e-6F;
    for (int i = 0; i < 3; ++i) {
        const PropCorner& corner = triangle.corners[i];
        const vec3 outward = glm::faceforward(corner.normal, -facet, corner.normal);
        normal += weights[i] * outward;
        start += weights[i] * outward * std::max(glm::dot(corner.position - flat, outward), 0.0F);
    }

    const auto& [surface, colour_map, finish_map] = prop.model.materials[triangle.material];
    const vec2 uv = blended(&PropCorner::uv);
    const vec3 finish = map_at(finish_map, uv, [](std::uint8_t code) { return code / 255.0; });
    const vec3 position = prop.stance.origin - anchor.eye() + to_site * dvec3(start);
    return {.distance_m = distance_m,
            .position = position,
            .normal = facing(glm::normalize(to_site * dvec3(normal)), -ray.direction),
            .view = -ray.direction,
            .up = anchor.on_map(position).up,
            .height_m = static_cast<float>(anchor.on_map(position).height_m - 1e-3),
            .footprint_m = std::max(ray.footprint_m, ray.spread * distance_m),
            .prop = {.colour = vec3(surface.colour()) * blended(&PropCorner::colour) *
                               map_at(colour_map, uv, from_srgb),
                     .metallic = static_cast<float>(surface.metallic()) * finish.b,
                     .roughness = static_cast<float>(surface.roughness()) * finish.g,
                     .ior = static_cast<float>(surface.ior())}};
}

}  // namespace

Hardware::Hardware(std::vector<Prop> props) {
    if (props.empty()) return;
    const std::shared_ptr<RTCDeviceTy> device(rtcNewDevice(nullptr), rtcReleaseDevice);
    if (!device) throw MachineError("Embree does not run on this processor");
    for (Prop& prop : props) {
        const Box box = box_round(prop.model);
        const dvec3 centre = prop.stance.origin + prop.stance.rotation() * box.centre();
        std::shared_ptr<RTCSceneTy> scene = build_scene(device.get(), prop.model);
        bodies_.push_back({std::move(prop), std::move(scene), centre, 0.501 * glm::length(box.size())});
    }
}

bool Hardware::is_near(const Anchor& anchor, const Ray& ray, float spread) const {
    return std::ranges::any_of(bodies_, [&](const Body& body) {
        return entry_m(anchor, ray, spread, body.centre, body.radius_m).has_value();
    });
}

bool Hardware::is_beside(const Anchor& anchor, const vec3& one, const vec3& other) const {
    return std::ranges::any_of(bodies_, [&](const Body& body) {
        const vec3 centre = body.centre - anchor.eye();
        return std::min(glm::distance(one, centre), glm::distance(other, centre)) < 5 * body.radius_m;
    });
}

std::optional<SurfacePoint> Hardware::first_hit(const Anchor& anchor, const Ray& ray) const {
    std::optional<SurfacePoint> first;
    Ray rest = ray;
    for (std::size_t i = 0; i < bodies_.size(); ++i) {
        const Body& body = bodies_[i];
        const std::optional<double> skipped_m = entry_m(anchor, rest, 0, body.centre, body.radius_m);
        if (!skipped_m) continue;
        RTCRayHit query{in_axes_of(body.prop.stance, anchor, rest, *skipped_m), {}};
        query.hit.geomID = query.hit.instID[0] = RTC_INVALID_GEOMETRY_ID;
        ask<rtcIntersect1>(body.scene.get(), query);
        if (query.hit.geomID == RTC_INVALID_GEOMETRY_ID) continue;
        rest.end_m = static_cast<float>(*skipped_m + query.ray.tfar);
        first = point_on(body.prop, query.hit, anchor, ray, rest.end_m);
        first->prop.number = static_cast<int>(i) + 1;
    }
    return first;
}

bool Hardware::blocks(const Anchor& anchor, const Ray& ray) const {
    return std::ranges::any_of(bodies_, [&](const Body& body) {
        const std::optional<double> skipped_m = entry_m(anchor, ray, 0, body.centre, body.radius_m);
        if (!skipped_m) return false;
        RTCRay query = in_axes_of(body.prop.stance, anchor, ray, *skipped_m);
        ask<rtcOccluded1>(body.scene.get(), query);
        return query.tfar < 0;
    });
}

const Prop* Hardware::enclosing(const SiteFrame& frame, const dvec3& point) const {
    const Anchor anchor(frame, point);
    const Prop* prop = nullptr;
    // Toward the faces, edges and corners of a cube.
    for (int i = 0; i < 27; ++i) {
        const vec3 toward = glm::ivec3(i, i / 3, i / 9) % 3 - 1;
        if (toward == vec3(0)) continue;
        const std::optional<SurfacePoint> hit =
            first_hit(anchor, {.origin = vec3(0), .direction = glm::normalize(toward)});
        if (!hit) return nullptr;
        prop = &bodies_[hit->prop.number - 1].prop;
    }
    return prop;
}

}  // namespace moonsite
