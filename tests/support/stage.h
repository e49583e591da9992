// Sites to draw, and ways to hold the audit's checks to a verdict.
#pragma once

#include "moonsite/verify/pictures/stage.h"
#include "support/support.h"

namespace moonsite::testing {

/// A site made for the occasion, on a stage.
class FreshStage : Scratch, public Stage {
public:
    /// A preset, or "nac", which needs the reference data. MOONSITE_TEST_SEED chooses other ground.
    explicit FreshStage(const std::string& kind, const std::vector<std::string>& settings = {});
};

/// `text` with the first `from`, which it must have, replaced.
std::string edited(std::string text, const std::string& from, const std::string& to);
Bundle edited(Bundle bundle, const std::string& file, const std::string& from, const std::string& to);

/// Fails the test unless every check has that status.
void expect(const std::string& status, const std::vector<Check>& checks);

/// The check of that id, which must be there.
Check named(const std::string& id, const std::vector<Check>& checks);

/// The share of a lattice of pixels, among those that `judge` does not leave out, that it passes.
double share_passing(const Picture& picture, int spacing, const std::function<Verdict(int, int)>& judge,
                     int fewest = 300);

}  // namespace moonsite::testing
