// Everything that OpenSpace needs to show one site.
#pragma once

#include <map>

#include "moonsite/site/site.h"

namespace moonsite {

inline constexpr const char* default_bundle_name = "moonsite";

/// Where a bundle of some name goes in a user folder, and what it calls things.
struct BundleNames {
    static constexpr std::string_view self_test_suffix = "_self_test";
    /// In the asset folder of a bundle with a self-test, it holds the path of the site.
    static constexpr std::string_view site_pointer = "self_test_site.txt";
    /// Throws InputError unless the name is letters, digits and underscores.
    explicit BundleNames(std::string bundle_name);

    std::string name;

    fs::path asset_folder() const { return "data/assets/moonsite/" + name; }
    std::string self_test_profile() const { return name + std::string(self_test_suffix); }
    std::string show_profile() const { return name + "_show"; }
    std::string action_prefix() const { return "moonsite." + name + "."; }
    std::string node(std::string_view part) const { return "Moonsite_" + name + "_" + std::string(part); }
    /// Lua that calls one of the functions of controls.asset.
    std::string control(std::string_view call) const {
        return "Moonsite[\"" + name + "\"]." + std::string(call);
    }
    static fs::path profile_file(const std::string& profile) {
        return "data/profiles/" + profile + ".profile";
    }
};

struct Bundle {
    BundleNames names;
    std::map<std::string, std::string> texts{};  ///< By path within the user folder.
    std::map<std::string, fs::path> models{};    ///< The same, to be copied from the site.
    double gpu_bytes = 0;
    std::string notes{};  ///< For the user: times of day that the site does not have.
};

Bundle make_bundle(const Site& site, const BundleNames& names, bool self_test);

}  // namespace moonsite
