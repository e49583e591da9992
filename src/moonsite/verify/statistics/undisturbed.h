#pragma once

#include "moonsite/config/config.h"

namespace moonsite {

/// The ground of a configuration's laws alone, which is all that a statistical check can predict: without
/// DEMs, the user's features, landing pads, props or the globe's features.
inline Config undisturbed(Config config) {
    config.dems.clear();
    config.albedo.mosaics.clear();
    config.features = {};
    config.props.clear();
    config.globe.through_site = false;
    return config;
}

}  // namespace moonsite
