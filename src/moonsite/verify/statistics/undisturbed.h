#pragma once

#include "moonsite/config/config.h"

namespace moonsite {

/// The ground of a configuration's laws alone, which is all that a statistical check can predict: without
/// DEMs, the user's features, landing pads or props.
inline Config undisturbed(Config config) {
    config.dems.clear();
    config.albedo.mosaics.clear();
    config.features = {};
    config.props.clear();
    return config;
}

}  // namespace moonsite
