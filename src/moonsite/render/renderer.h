// Draws a scene as OpenSpace's RenderableModel does.
#pragma once

#include <glm/vec4.hpp>
#include <optional>

#include "moonsite/core/image.h"
#include "moonsite/render/model.h"
#include "moonsite/render/standin.h"
#include "moonsite/render/wrapper.h"

namespace moonsite {

struct RenderSettings {
    ivec2 size{1280, 720};
    double field_of_view_deg = 80;  ///< Horizontal.
    Release release = Release::v0_22_0;
    std::optional<double>
        view_scale{};  ///< In place of the release's own, which follows the camera's altitude.
};

/// OpenSpace's three buffers. Pixel (0, 0) is the top left.
struct Picture {
    ivec2 size;
    double focal_px;
    double view_scale;
    Buffer<float> radiances;
    Buffer<float> positions;
    Buffer<float> normals;

    bool is_ground(int x, int y) const { return at(positions, x, y).w != 0; }
    dvec3 radiance(int x, int y) const { return at(radiances, x, y); }

    /// In the camera's axes, and in metres.
    dvec3 position(int x, int y) const { return dvec3(at(positions, x, y)) / view_scale; }
    dvec3 normal(int x, int y) const { return at(normals, x, y); }
    dvec3 ray(int x, int y) const {
        return glm::normalize(dvec3(x + 0.5 - size.x / 2.0, size.y / 2.0 - y - 0.5, -focal_px));
    }

    /// Through OpenSpace's default tone map.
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

    Picture draw(const SceneState& scene);

private:
    void draw_model(const ModelState& state, double view_scale, double focal_px);

    RenderSettings settings_;
    GlContext context_;
    std::map<std::string, GpuModel> models_;
    std::map<std::string, GLuint> programs_;
};

}  // namespace moonsite
