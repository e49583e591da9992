// A01, A03, A19: the GLSL's constants and functions, apart from any picture.
#pragma once

#include "moonsite/config/config.h"
#include "moonsite/verify/report/check.h"

namespace moonsite {

/// A01, from the text of params.glsl.
Check check_constants(const Config& config, const std::string& params_glsl);

/// A03 and A19, from the text of hapke.glsl and opaque.glsl. Each makes an OpenGL context of its own, so no
/// Renderer may exist on the thread.
Check check_hapke_glsl(const std::string& source);
Check check_opaque_glsl(const std::string& source);

}  // namespace moonsite
