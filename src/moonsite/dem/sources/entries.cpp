#include "moonsite/dem/sources/entries.h"

#include "moonsite/dem/placement.h"

namespace moonsite {

void moonsite_locate_site(Config& config) {
    place_site(config);
}

}  // namespace moonsite
