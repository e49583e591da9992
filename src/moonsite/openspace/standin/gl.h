// Headless OpenGL.
#pragma once

#include <epoxy/gl.h>

#include <string>

#include "moonsite/core/math.h"
#include "moonsite/core/memory.h"

namespace moonsite {

/// A core context on EGL's surfaceless platform, current on this thread. Every object made in it goes with
/// it. Throws MachineError if there is none to be had.
class GlContext {
public:
    GlContext();
    GlContext(const GlContext&) = delete;
    GlContext& operator=(const GlContext&) = delete;
    ~GlContext();

private:
    void* display_ = nullptr;
    void* context_ = nullptr;
};

/// Throws InputError with the compiler's log. `name` is for that message.
GLuint link_program(const std::string& vertex, const std::string& fragment, const std::string& name);

/// Replaces the bound framebuffer with one of up to three RGBA32F colour targets and a 32-bit depth buffer,
/// and sets the viewport.
void bind_new_framebuffer(ivec2 size, int targets);

/// RGBA, bottom row first.
Buffer<float> read_target(ivec2 size, int target);

/// Throws MachineError if OpenGL has reported one.
void require_no_gl_error(const char* doing);

}  // namespace moonsite
