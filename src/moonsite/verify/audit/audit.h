#pragma once

#include "moonsite/verify/pictures/pictures.h"

namespace moonsite {

/// What one run found. `document.h` writes it out.
struct Audit {
    Config config;
    std::vector<Check> checks;                            ///< In order of id.
    std::string worked_pixel;                             ///< Markdown.
    std::string renderer;                                 ///< As the OpenGL driver names itself.
    std::vector<std::pair<std::string, Image>> pictures;  ///< By caption.
    std::string statistics_html;
};

/// Runs every check. Throws MachineError without OpenGL.
Audit audit_site(const Site& site);

}  // namespace moonsite
