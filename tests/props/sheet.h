// A small glTF model, for tests to vary.
#pragma once

#include "moonsite/core/json.h"
#include "support/support.h"

namespace moonsite::testing {

/// 2 x 2 pixels: red in the top left, and blue elsewhere.
inline const Bytes sheet_pixels{255, 0, 0, 0, 0, 188, 0, 0, 188, 0, 0, 188};

/// The members of a material that shows those pixels.
inline const std::string painted =
    R"("pbrMetallicRoughness": {"baseColorTexture": {"index": 0}, "metallicFactor": 0})";

/// Writes sheet.gltf, sheet.bin and "paint job.png": a 1 m by 2 m upright sheet that faces along glTF's z, of
/// the material "skin". `patch` is merged into the document, which is returned.
Json write_sheet(const Scratch& scratch, const std::string& material, const std::string& patch = "{}");

}  // namespace moonsite::testing
