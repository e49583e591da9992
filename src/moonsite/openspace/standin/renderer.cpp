#include "moonsite/openspace/standin/renderer.h"

#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <utility>

#include "moonsite/core/error.h"
#include "moonsite/core/parallel.h"
#include "moonsite/scene/exposure.h"

namespace moonsite {

namespace {

constexpr int colour_targets = 3;  // radiance, position and normal

}  // namespace

Image Picture::displayed() const {
    Image image(size.x, size.y, 3);
    parallel_for(size.y, [&](std::size_t row) {
        const int y = static_cast<int>(row);
        for (int x = 0; x < size.x; ++x) {
            const glm::vec4 colour = at(radiances, x, y);
            for (int c = 0; c < 3; ++c) image.pixel(x, y)[c] = shown_as(colour[c], tone);
        }
    });
    return image;
}

Renderer::Renderer(const RenderSettings& settings) : settings_(settings) {
    settings_.lens = settings.lens.value_or(Lens::with_field(settings.size, 80));
    bind_new_framebuffer(settings.size, colour_targets);
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_CULL_FACE);
    glClearColor(0, 0, 0, 0);
}

void Renderer::change_view(ivec2 size, const Lens& lens) {
    settings_.lens = lens;
    if (std::exchange(settings_.size, size) != size) bind_new_framebuffer(size, colour_targets);
}

Picture Renderer::draw(EngineState state) {
    const Tone tone = settings_.shaders_tone ? Tone::openspace : take_tone(state);
    const double focus_depth = settings_.release == Release::v0_21_4 ? 21500 : 40;
    const double view_scale = settings_.view_scale.value_or(focus_depth / state.altitude_m);
    const ivec2 size = settings_.size;
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    for (const ModelState& model : state.models) draw_model(model, view_scale);
    return {
        size, *settings_.lens, view_scale, read_target(size, 0), read_target(size, 1), read_target(size, 2),
        tone};
}

Picture Renderer::draw(const Scene& scene, const EngineState& installed) {
    change_view(scene.camera.size, scene.camera.lens);
    // The shaders take one lamp. Light adds, so each further one is a pass of its own.
    Scene pass = scene;
    if (!scene.lamps.empty()) pass.lamps = {scene.lamps.front()};
    Picture picture = draw(encode(pass, installed));
    pass.sun.brightness = pass.earth.brightness = 0;
    for (std::size_t i = 1; i < scene.lamps.size(); ++i) {
        pass.lamps = {scene.lamps[i]};
        const Picture more = draw(encode(pass, installed));
        std::ranges::transform(picture.radiances.span(), more.radiances.span(), picture.radiances.data(),
                               std::plus());
    }
    return picture;
}

void Renderer::draw_model(const ModelState& state, double view_scale) {
    if (!models_.contains(state.geometry)) models_[state.geometry] = load_model(state.geometry);
    const GpuModel& model = models_[state.geometry];
    constexpr double cull_radii = 4988.3;
    if (glm::length(state.origin) > cull_radii * model.radius_m) return;

    GLuint& program = programs_[state.vertex_shader + state.fragment_shader];
    if (program == 0) {
        program =
            link_program(vertex_source(state.vertex_shader, settings_.release),
                         fragment_source(state.fragment_shader, settings_.release), state.fragment_shader);
    }
    glUseProgram(program);
    const auto uniform = [&](const std::string& name) { return glGetUniformLocation(program, name.c_str()); };

    for (const char* name :
         {"opacity", "nLightSources", "lightDirectionsViewSpace", "lightIntensities", "modelViewTransform",
          "normalTransform", "projectionTransform", "performShading", "ambientIntensity", "diffuseIntensity",
          "specularIntensity", "performManualDepthTest"}) {
        if (uniform(name) < 0)
            throw InputError("{} does not use the uniform {}, and OpenSpace 0.21.4 asserts that it does",
                             state.fragment_shader, name);
    }

    glm::dmat4 model_view(state.to_view() * view_scale);
    model_view[3] = {state.origin * view_scale, 1};
    constexpr double near = 0.001;
    const dvec2 low = near * (-0.5 - settings_.lens->centre_px) / settings_.lens->focal_px;
    const dvec2 high = low + near * dvec2(settings_.size) / settings_.lens->focal_px;
    const glm::mat4 projection = glm::frustum(low.x, high.x, -high.y, -low.y, near, 1000.0);
    glUniformMatrix4fv(uniform("modelViewTransform"), 1, GL_FALSE, glm::value_ptr(glm::mat4(model_view)));
    glUniformMatrix4fv(uniform("projectionTransform"), 1, GL_FALSE, glm::value_ptr(projection));
    glUniformMatrix4fv(uniform("normalTransform"), 1, GL_FALSE,
                       glm::value_ptr(glm::mat4(glm::transpose(glm::inverse(model_view)))));
    glUniform1f(uniform("opacity"), static_cast<float>(state.opacity));
    glUniform1i(uniform("performShading"), GL_TRUE);
    glUniform1i(uniform("nLightSources"), static_cast<GLint>(state.lights.size()));
    glUniform1f(uniform("ambientIntensity"), static_cast<float>(state.ambient));
    glUniform1f(uniform("diffuseIntensity"), static_cast<float>(state.diffuse));
    glUniform1f(uniform("specularIntensity"), static_cast<float>(state.specular));
    for (std::size_t i = 0; i < state.lights.size(); ++i) {
        const std::string index = "[" + std::to_string(i) + "]";
        glUniform3fv(uniform("lightDirectionsViewSpace" + index), 1,
                     glm::value_ptr(glm::vec3(state.lights[i].direction)));
        glUniform1f(uniform("lightIntensities" + index), static_cast<float>(state.lights[i].intensity));
    }
    int unit = 0;
    for (const auto& [sampler, texture] : model.textures) {
        glActiveTexture(GL_TEXTURE0 + unit);
        glBindTexture(GL_TEXTURE_2D, texture);
        glUniform1i(uniform(sampler), unit++);
        glUniform1i(uniform("has_" + sampler), GL_TRUE);
    }
    glBindVertexArray(model.vertices);
    glDrawElements(GL_TRIANGLES, model.index_count, GL_UNSIGNED_INT, nullptr);
}

}  // namespace moonsite
