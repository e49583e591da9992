// What the installed header's classes share, and keep out of it.
#pragma once

#include "moonsite/api/moonsite.h"
#include "moonsite/site/loaded_site.h"

namespace moonsite::api {

struct Site::State : LoadedSite {
    using LoadedSite::LoadedSite;
};

inline Overwrite overwrite_of(bool force) {
    return force ? Overwrite::any_file : Overwrite::only_ours;
}

}  // namespace moonsite::api
