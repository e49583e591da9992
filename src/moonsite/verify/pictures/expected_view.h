// What the tracer says that a screenshot of a view should show.
#pragma once

#include <glm/gtc/type_precision.hpp>

#include "moonsite/verify/pictures/stage.h"

namespace moonsite {

struct ExpectedPixel {
    enum class Kind : std::uint8_t {
        sky,
        ground,
        unknown,  ///< Hardware, which the shaders light in a simpler way, or the globe beyond the site.
    };

    Kind kind = Kind::unknown;
    glm::u8vec3 low{0};  ///< The range of display codes that it may have.
    glm::u8vec3 high{0};
};

/// From the plan alone: nothing in it comes from the bundle's Lua or shaders, or from OpenGL. Each ray is
/// moved by `shift_px`. A view from orbit shows the terrain function, of which the shaders' globe is a coarse
/// map.
Raster<ExpectedPixel> expected_view(const Stage& stage, const View& view, ivec2 size,
                                    dvec2 shift_px = dvec2(0));

}  // namespace moonsite
