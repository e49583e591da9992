#pragma once

#include <string_view>

#include "moonsite/config/config.h"

namespace moonsite {

/// What a user can say, in the order in which it applies. Empty members say nothing.
struct ConfigSources {
    std::string preset{};
    std::filesystem::path file{};
    std::vector<std::string> settings{};  ///< "section.key=YAML"
    std::string seed{};
    std::string site{};                 ///< "LAT,LON" or a name.
    std::vector<std::string> dems{};    ///< "FILE" or "FILE,option=value,..."; these replace the file's DEMs.
    std::vector<std::string> albedo{};  ///< Mosaics, in the same form.
    std::filesystem::path derived{};    ///< A site's derived.yaml, when the site is opened and not remade.
};

/// Throws InputError, naming the file and line, the value and what would be valid.
Config load_config(const ConfigSources& sources);

/// If no preset was given and the site's place is settled, takes the preset of that place's soil. What the
/// user asked for stays. `load_config` has done this already, unless the place waits for a DEM.
void choose_soil(Config& config);

}  // namespace moonsite
