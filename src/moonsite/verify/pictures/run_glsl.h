#pragma once

#include <glm/vec3.hpp>
#include <string>
#include <vector>

namespace moonsite {

/// Evaluates a GLSL `expression`, a vec3, once for each `arity` vectors of `inputs`, which it reads as
/// `argument(0)` onward. There must be a multiple of 100 evaluations.
std::vector<glm::vec3> run_glsl(const std::string& library, const std::string& expression,
                                const std::vector<glm::vec3>& inputs, int arity);

}  // namespace moonsite
