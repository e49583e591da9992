#include "moonsite/openspace/standin/gl.h"

#include <epoxy/egl.h>

#include <array>

#include "moonsite/core/error.h"
#include "moonsite/core/text.h"

namespace moonsite {
namespace {

void delete_bound_framebuffer() {
    GLint name = 0;
    glGetIntegerv(GL_FRAMEBUFFER_BINDING, &name);
    if (name == 0) return;
    const GLuint framebuffer = name;
    for (const GLenum attachment :
         {GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1, GL_COLOR_ATTACHMENT2, GL_DEPTH_ATTACHMENT}) {
        glGetFramebufferAttachmentParameteriv(GL_FRAMEBUFFER, attachment,
                                              GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME, &name);
        const GLuint buffer = name;
        glDeleteRenderbuffers(1, &buffer);
    }
    glDeleteFramebuffers(1, &framebuffer);
}

}  // namespace

GlContext::GlContext() {
    const auto require = [](bool succeeded, const char* step) {
        if (!succeeded)
            throw MachineError(
                "no OpenGL 4.1 without a window: {}. Mesa's libegl-mesa0 and libgl1-mesa-dri provide it",
                step);
    };
    require(epoxy_has_egl(), "libEGL is missing");
    require(epoxy_has_egl_extension(EGL_NO_DISPLAY, "EGL_MESA_platform_surfaceless"),
            "EGL has no surfaceless platform");
    display_ = eglGetPlatformDisplayEXT(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr);
    require(display_ != EGL_NO_DISPLAY && eglInitialize(display_, nullptr, nullptr) == EGL_TRUE,
            "EGL has no driver");
    constexpr std::array<EGLint, 7> attributes{EGL_CONTEXT_MAJOR_VERSION,
                                               4,
                                               EGL_CONTEXT_MINOR_VERSION,
                                               1,
                                               EGL_CONTEXT_OPENGL_PROFILE_MASK,
                                               EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
                                               EGL_NONE};
    eglBindAPI(EGL_OPENGL_API);
    context_ = eglCreateContext(display_, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes.data());
    require(context_ != EGL_NO_CONTEXT &&
                eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, context_) == EGL_TRUE,
            "the driver refused the context");
}

GlContext::~GlContext() {
    eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglDestroyContext(display_, context_);
}

GLuint link_program(const std::string& vertex, const std::string& fragment, const std::string& name) {
    std::array<char, 4096> log{};
    GLint succeeded = GL_FALSE;
    const GLuint program = glCreateProgram();
    for (const auto& [stage, source] :
         {std::pair{GL_VERTEX_SHADER, vertex.c_str()}, std::pair{GL_FRAGMENT_SHADER, fragment.c_str()}}) {
        const GLuint shader = glCreateShader(stage);
        glShaderSource(shader, 1, &source, nullptr);
        glCompileShader(shader);
        glGetShaderiv(shader, GL_COMPILE_STATUS, &succeeded);
        glGetShaderInfoLog(shader, log.size(), nullptr, log.data());
        if (succeeded == GL_FALSE) throw InputError("{} does not compile: {}", name, trimmed(log.data()));
        glAttachShader(program, shader);
    }
    glLinkProgram(program);
    glGetProgramiv(program, GL_LINK_STATUS, &succeeded);
    glGetProgramInfoLog(program, log.size(), nullptr, log.data());
    if (succeeded == GL_FALSE) throw InputError("{} does not link: {}", name, trimmed(log.data()));
    return program;
}

void bind_new_framebuffer(ivec2 size, int targets) {
    delete_bound_framebuffer();
    GLuint framebuffer = 0;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    const auto attach = [&](GLenum attachment, GLenum format) {
        GLuint buffer = 0;
        glGenRenderbuffers(1, &buffer);
        glBindRenderbuffer(GL_RENDERBUFFER, buffer);
        glRenderbufferStorage(GL_RENDERBUFFER, format, size.x, size.y);
        glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, buffer);
        return attachment;
    };
    std::vector<GLenum> colours(targets);
    for (int i = 0; i < targets; ++i) colours[i] = attach(GL_COLOR_ATTACHMENT0 + i, GL_RGBA32F);
    attach(GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT32F);
    glDrawBuffers(targets, colours.data());
    if (glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE)
        throw MachineError("OpenGL cannot draw at {} x {}", size.x, size.y);
    glViewport(0, 0, size.x, size.y);
}

Buffer<float> read_target(ivec2 size, int target) {
    Buffer<float> pixels(std::size_t{4} * size.x * size.y);
    glReadBuffer(GL_COLOR_ATTACHMENT0 + target);
    glReadPixels(0, 0, size.x, size.y, GL_RGBA, GL_FLOAT, pixels.data());
    require_no_gl_error("drawing");
    return pixels;
}

void require_no_gl_error(const char* doing) {
    if (const GLenum error = glGetError(); error != GL_NO_ERROR)
        throw MachineError("OpenGL error {:#x} while {}", error, doing);
}

}  // namespace moonsite
