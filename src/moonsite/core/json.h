#pragma once

#include <nlohmann/json.hpp>

#include "moonsite/core/grid.h"

template <glm::length_t N, class T>
struct nlohmann::adl_serializer<glm::vec<N, T>> {
    static void to_json(json& list, const glm::vec<N, T>& vector) {
        for (int i = 0; i < N; ++i) list.push_back(vector[i]);
    }
    static void from_json(const json& list, glm::vec<N, T>& vector) {
        for (int i = 0; i < N; ++i) list.at(i).get_to(vector[i]);
    }
};

namespace moonsite {

using Json = nlohmann::json;

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Bounds, min, max)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Window, x, y, width, height)

/// File names need not be UTF-8, and JSON must be; stray bytes become U+FFFD.
inline std::string json_text(const Json& value, int indent = -1) {
    return value.dump(indent, ' ', false, Json::error_handler_t::replace);
}

}  // namespace moonsite
