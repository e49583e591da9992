#include "moonsite/export/output.h"

#include "moonsite/core/error.h"
#include "moonsite/core/json.h"
#include "moonsite/export/catalogue/catalogue.h"
#include "moonsite/io/program.h"

namespace moonsite {
namespace {

bool is_signed(const fs::path& path) {
    // A TIFF's table of blocks comes before its tags.
    const MappedFile file(path);
    const std::string_view head = file.text().substr(0, (1U << 18U) + file.text().size() / 2048);
    return head.empty() || head.find(signature) != std::string_view::npos || is_exported_csv(head);
}

/// Names and hashes.
Json files_listed_in(const fs::path& sidecar) {
    if (!fs::is_regular_file(sidecar) || !is_signed(sidecar)) return Json::object();
    const Json facts = Json::parse(read_text(sidecar), nullptr, false);
    return facts.contains("files") && facts["files"].is_object() ? facts["files"] : Json::object();
}

bool is_listed(const fs::path& path, const Json& files) {
    const auto entry = files.find(path.filename().string());
    return entry != files.end() && *entry == hash_of_file(path);
}

fs::path sidecar_of(const fs::path& target) {
    return fs::weakly_canonical(target).string() + ".json";
}

void refuse_unlisted(const fs::path& path, const fs::path& sidecar) {
    if (!path.has_filename() || (fs::exists(path) && !fs::is_regular_file(path)))
        throw InputError("{} is not a plain file; name a file to write", path.string());
    if (fs::exists(path) && !is_signed(path) && !is_listed(fs::canonical(path), files_listed_in(sidecar))) {
        throw InputError(
            "{} was not written by Moonsite, or has been edited; move it, or write somewhere else",
            path.string());
    }
}

AtomicOutput stage(const fs::path& target, double bytes, const std::string& recipe) {
    refuse_foreign(target);
    const std::string maker = recipe + build_id() + instruction_set();
    const std::string key = recipe.empty() ? "" : hash_of({bytes_of(maker)});
    require_free_space(target, bytes - AtomicOutput::bytes_left_by(target, key));
    return AtomicOutput(target, key);
}

}  // namespace

void refuse_foreign(const fs::path& path) {
    refuse_unlisted(path, sidecar_of(path));
}

ExportOutput::ExportOutput(const fs::path& target, double bytes, const std::string& recipe)
    : staging_(stage(target, bytes, recipe)) {}

fs::path ExportOutput::companion(const std::string& suffix) {
    const std::string name = path().filename();
    if (Json::parse(json_text(name)) != name ||
        std::ranges::any_of(name, [](unsigned char c) { return c < ' '; }))
        throw InputError("these files name each other, so --out must be UTF-8 with no control characters");
    refuse_unlisted(staging_.target().string() + suffix, sidecar_of(staging_.target()));
    suffixes_.push_back(suffix);
    return scratch(suffix);
}

void ExportOutput::commit(Json facts) {
    const Json previous = files_listed_in(sidecar_of(staging_.target()));
    facts["about"] = signature;
    for (const std::string& suffix : suffixes_)
        facts["files"][scratch(suffix).filename().string()] = hash_of_file(scratch(suffix));
    write_file(companion(".json"), {bytes_of(json_text(facts, 2) + "\n")});

    const std::string target = staging_.target();
    for (const auto& entry : previous.items()) {
        const fs::path stale = staging_.target().parent_path() / fs::path(entry.key()).filename();
        if (!facts["files"].contains(entry.key()) && stale.string().starts_with(target) &&
            fs::is_regular_file(stale) && is_listed(stale, previous))
            fs::remove(stale);
    }
    for (const std::string& suffix : suffixes_) fs::rename(scratch(suffix), target + suffix);
}

}  // namespace moonsite
