#pragma once

#include <optional>
#include <string>
#include <vector>

#include "moonsite/core/math.h"
#include "moonsite/io/ownership.h"

namespace moonsite {

/// render-view's options, by the same names. Empty means not given.
struct RenderRequest {
    std::string site;
    std::string view = "T01";
    std::string time;
    std::optional<ivec2> size;
    std::string user_dir;
    std::string name;
    std::string sky;
    std::string screenshots;
    std::vector<std::string> cameras;
    std::string lidar;
    std::string poses;
    std::string flight;
    std::string start;
    bool follow_ground = false;
    std::size_t every = 1;
    std::string format = "frames";
    std::string layers;
    std::string exposure;
    std::string shard;
    std::optional<int> samples;
    std::optional<int> bounces;
    bool as_openspace = false;
    std::string out;
    Overwrite overwrite{};
};

/// Each does one of the command's jobs, prints what it did, and returns the exit status.
int draw_views(const RenderRequest& request);
int compare_self_test(const RenderRequest& request, bool site_given);
int draw_frames(const RenderRequest& request);

}  // namespace moonsite
