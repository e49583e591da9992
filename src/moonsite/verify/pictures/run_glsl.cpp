#include "moonsite/verify/pictures/run_glsl.h"

#include <fmt/format.h>

#include "moonsite/openspace/standin/gl.h"

namespace moonsite {

std::vector<glm::vec3> run_glsl(const std::string& library, const std::string& expression,
                                const std::vector<glm::vec3>& inputs, int arity) {
    const ivec2 size(100, static_cast<int>(inputs.size()) / arity / 100);
    const GlContext context;
    bind_new_framebuffer(size, 1);
    const std::string vertex = R"(#version 410 core
        void main() { gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1); })";
    const std::string fragment = fmt::format(R"(#version 410 core
        {}
        uniform sampler2D vectors;
        out vec4 result;
        vec3 argument(int i) {{ return texelFetch(vectors, ivec2(gl_FragCoord.xy) * ivec2({}, 1) + ivec2(i, 0), 0).xyz; }}
        void main() {{ result = vec4({}, 1.0); }})",
                                             library, arity, expression);
    glUseProgram(link_program(vertex, fragment, expression));
    GLuint name = 0;
    glGenTextures(1, &name);
    glBindTexture(GL_TEXTURE_2D, name);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGB32F, arity * size.x, size.y, 0, GL_RGB, GL_FLOAT, inputs.data());
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glGenVertexArrays(1, &name);
    glBindVertexArray(name);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    const Buffer<float> pixels = read_target(size, 0);
    std::vector<glm::vec3> values(inputs.size() / arity);
    for (std::size_t i = 0; i < values.size(); ++i)
        values[i] = {pixels[4 * i], pixels[4 * i + 1], pixels[4 * i + 2]};
    return values;
}

}  // namespace moonsite
