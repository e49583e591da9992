#pragma once

#include "moonsite/config/config.h"

namespace moonsite {

/// The rules that a range cannot express. Throws InputError.
void validate(const Config& config);

}  // namespace moonsite
