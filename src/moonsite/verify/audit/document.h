// An audit for its reader. The words are in template.md.
#pragma once

#include "moonsite/verify/audit/audit.h"

namespace moonsite {

std::string audit_markdown(const Audit& audit);

/// The same, then every measurement, plots, the views and the shaders' text.
std::string audit_html(const Audit& audit);

}  // namespace moonsite
