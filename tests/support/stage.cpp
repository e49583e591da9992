#include "support/stage.h"

namespace moonsite::testing {
namespace {

ConfigSources sources_for(const std::string& kind, const std::vector<std::string>& settings) {
    const char* seed = std::getenv("MOONSITE_TEST_SEED");
    ConfigSources sources{
        .preset = kind == "nac" ? "mare" : kind, .settings = settings, .seed = seed != nullptr ? seed : "31"};
    if (kind == "nac") sources.dems = {reference_data() / "dem/nac_stereo_asp_1m.tif"};
    return sources;
}

}  // namespace

FreshStage::FreshStage(const std::string& kind, const std::vector<std::string>& settings)
    : Stage(Site(make_site(sources_for(kind, settings), path() / "site"))) {}

std::string edited(std::string text, const std::string& from, const std::string& to) {
    REQUIRE(mentions(text, from));
    return text.replace(text.find(from), from.size(), to);
}

Bundle edited(Bundle bundle, const std::string& file, const std::string& from, const std::string& to) {
    std::string& text = bundle.texts.at(bundle.names.asset_folder() / file);
    text = edited(text, from, to);
    return bundle;
}

void expect(const std::string& status, const std::vector<Check>& checks) {
    REQUIRE(!checks.empty());
    for (const Check& check : checks) {
        INFO(checks_table({check}));
        CHECK(check.status() == status);
    }
}

Check named(const std::string& id, const std::vector<Check>& checks) {
    const auto found = std::ranges::find(checks, id, &Check::id);
    REQUIRE(found != checks.end());
    return *found;
}

double share_passing(const Picture& picture, int spacing, const std::function<Verdict(int, int)>& judge,
                     int fewest) {
    const Tally tally = tally_pixels(picture, spacing, judge);
    REQUIRE(tally.judged >= fewest);
    return tally.share();
}

}  // namespace moonsite::testing
