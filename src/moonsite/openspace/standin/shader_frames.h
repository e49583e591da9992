#pragma once

#include "moonsite/openspace/standin/installed_views.h"
#include "moonsite/openspace/standin/renderer.h"
#include "moonsite/tracer/frame.h"

namespace moonsite {

/// Any scene as the shaders draw it, in the form that the tracer gives.
class ShaderFrames {
public:
    /// `installed` names the site's models and shaders.
    ShaderFrames(const Site& site, EngineState installed);

    /// How much of the Sun is visible takes a second pass, so it is found only if `with_sunlit`.
    Frame draw(const Scene& scene, bool with_sunlit);

private:
    SiteFrame frame_;
    Atlas atlas_;
    EngineState installed_;
    Renderer renderer_;
};

/// From the red that `Mode::sun_visibility` draws.
double sunlit_part(double red);

}  // namespace moonsite
