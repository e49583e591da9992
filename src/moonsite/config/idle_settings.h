// Every setting takes effect or is refused.
#pragma once

#include "moonsite/config/config.h"

namespace moonsite {

/// When the user typed each key: `in_file`, or later for each option in turn. A stored site's keys are not
/// typed.
using TypedKeys = std::map<std::string, int>;
inline constexpr int in_file = 1;

/// Throws InputError for a typed setting that another leaves without effect, unless that other came later to
/// replace it, or it only repeats the value in `preset`.
void refuse_idle_settings(const Config& config, const Config& preset, const TypedKeys& typed);

}  // namespace moonsite
