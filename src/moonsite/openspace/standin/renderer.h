// Draws a scene as OpenSpace's RenderableModel does.
#pragma once

#include <glm/vec4.hpp>
#include <optional>

#include "moonsite/core/image.h"
#include "moonsite/openspace/standin/model.h"
#include "moonsite/openspace/standin/preprocessor.h"
#include "moonsite/openspace/standin/standin.h"

namespace moonsite {

struct RenderSettings {
    ivec2 size{1280, 720};
    std::optional<Lens> lens{};  ///< In place of OpenSpace's 80 degrees.
    Release release = Release::v0_22_0;
    std::optional<double>
        view_scale{};  ///< In place of the release's own, which follows the camera's altitude.
    /// Whether the shaders apply their tone curve, as they do in OpenSpace. `Picture::radiance` is then no
    /// longer in proportion to the light.
    bool shaders_tone = false;
};

/// OpenSpace's three buffers. Pixel (0, 0) is the top left.
struct Picture {
    ivec2 size;
    Lens lens;
    double view_scale;
    Buffer<float> radiances;
    Buffer<float> positions;
    Buffer<float> normals;
    Tone tone;  ///< That takes `radiances` to the display.

    bool is_ground(int x, int y) const { return at(positions, x, y).w != 0; }
    dvec3 radiance(int x, int y) const { return at(radiances, x, y); }

    /// In the camera's axes, and in metres.
    dvec3 position(int x, int y) const { return dvec3(at(positions, x, y)) / view_scale; }
    dvec3 normal(int x, int y) const { return at(normals, x, y); }
    /// From 1 in the configuration's order; 0 on the ground.
    int prop(int x, int y) const { return round_int(at(normals, x, y).w); }

    dvec3 ray(int x, int y) const {
        return glm::normalize(dvec3((dvec2(x, y) - lens.centre_px) / lens.focal_px * dvec2(1, -1), -1));
    }

    /// As OpenSpace shows it, with its default settings.
    Image displayed() const;

private:
    glm::vec4 at(const Buffer<float>& buffer, int x, int y) const {
        const float* p = &buffer[4 * (static_cast<std::size_t>(size.y - 1 - y) * size.x + x)];
        return {p[0], p[1], p[2], p[3]};
    }
};

/// One at a time on a thread. It keeps the models and programs that it has loaded.
class Renderer {
public:
    explicit Renderer(const RenderSettings& settings);

    void change_view(ivec2 size, const Lens& lens);
    void change_scale(double view_scale) { settings_.view_scale = view_scale; }

    Picture draw(EngineState state);

    /// Any scene, through its own lens, with the models and shaders of `installed`.
    Picture draw(const Scene& scene, const EngineState& installed);

private:
    void draw_model(const ModelState& state, double view_scale);

    RenderSettings settings_;
    GlContext context_;
    std::map<std::string, GpuModel> models_;
    std::map<std::string, GLuint> programs_;
};

}  // namespace moonsite
