#include "moonsite/export/output.h"

#include "moonsite/core/error.h"
#include "moonsite/core/json.h"
#include "moonsite/io/output_folder.h"
#include "moonsite/io/program.h"

namespace moonsite {
namespace {

constexpr const char* sidecar_suffix = ".json";

std::string sidecar_text(const Json& facts) {
    return json_text(facts, 2) + "\n";
}

/// The hashes that the target's sidecar lists, by suffix. They vouch for files that the ledger does not know:
/// those of release 0.1, and those that were moved with their sidecar.
FileHashes listed_hashes(const fs::path& target) {
    const std::string name = resolved(target).filename();
    const fs::path sidecar = resolved(target).string() + sidecar_suffix;
    constexpr std::uintmax_t most_bytes = 1U << 20U;
    if (!fs::is_regular_file(sidecar) || fs::file_size(sidecar) > most_bytes) return {};
    const std::string text = read_text(sidecar);
    const Json facts = Json::parse(text, nullptr, false);
    if (!facts.contains("about") || facts["about"] != signature || !facts.contains("files")) return {};

    FileHashes hashes;
    for (const auto& [file, hash] : facts["files"].items()) {
        if (hash.is_string() && file.starts_with(name) && file.find('/') == std::string::npos)
            hashes[file.substr(name.size())] = hash;
    }
    // No hash covers such a sidecar itself. It passes if it is laid out to the byte as ours are.
    if (ownership_of(sidecar) == Ownership::foreign && text == sidecar_text(facts))
        hashes[sidecar_suffix] = hash_of({bytes_of(text)});
    return hashes;
}

/// Companions lie beside the file that a link leads to.
fs::path with_suffix(const fs::path& target, const std::string& suffix) {
    return (fs::is_symlink(target) ? resolved(target) : target).string() + suffix;
}

AtomicOutput staging_for(const fs::path& target, double bytes, const std::string& recipe) {
    const std::string maker = recipe + build_id() + instruction_set();
    const std::string key = recipe.empty() ? "" : hash_of({bytes_of(maker)});
    require_free_space(target, bytes - AtomicOutput::bytes_left_by(target, key));
    return AtomicOutput(target, key);
}

}  // namespace

void require_replaceable(const ExportTarget& target, std::span<const std::string> suffixes) {
    FileHashes listed = listed_hashes(target.path);
    require_replaceable(target.path, target.overwrite, listed[""]);
    for (const std::string& suffix : suffixes)
        require_replaceable(with_suffix(target.path, suffix), target.overwrite, listed[suffix]);
}

void require_plain_name(const std::string& name) {
    if (Json::parse(json_text(name)) != name ||
        std::ranges::any_of(name, [](unsigned char c) { return c < ' '; }))
        throw InputError("these files name each other, so --out must be UTF-8 with no control characters");
}

ExportOutput::ExportOutput(ExportTarget target, double bytes, const std::string& recipe)
    : target_(std::move(target)), staging_(staging_for(target_.path, bytes, recipe)) {}

fs::path ExportOutput::companion(const std::string& suffix) {
    suffixes_.push_back(suffix);
    return scratch(suffix);
}

void ExportOutput::commit(const std::optional<Digest>& digest) const {
    constexpr std::size_t piece_bytes = std::size_t{1} << 20U;
    const StagedFile staged{path(), digest ? *digest : digest_in_pieces(path(), piece_bytes)};
    publish(staged, target_.path, target_.overwrite, listed_hashes(target_.path)[""]);
}

void ExportOutput::commit_with_sidecar(Json facts) {
    facts["about"] = signature;
    facts["measured_ground"] = zones_json(target_.ground);
    if (target_.horizon) facts["horizon"] = name_of(*target_.horizon);
    std::map<std::string, Digest> digests;
    for (const std::string& suffix : suffixes_)
        facts["files"][scratch(suffix).filename().string()] = digests[suffix].hash =
            hash_of_file(scratch(suffix));
    const std::string text = sidecar_text(facts);
    write_file(companion(sidecar_suffix), {bytes_of(text)});
    digests[sidecar_suffix].hash = hash_of({bytes_of(text)});

    // If one was edited while the work was done, none is replaced. The sidecar comes last.
    require_replaceable(target_, std::span(suffixes_).subspan(1));
    FileHashes listed = listed_hashes(target_.path);
    for (const auto& [suffix, hash] : listed) {
        if (!digests.contains(suffix)) remove_if_ours(with_suffix(target_.path, suffix), hash);
    }
    for (const std::string& suffix : suffixes_) {
        const StagedFile staged{scratch(suffix), digests[suffix]};
        publish(staged, with_suffix(target_.path, suffix), target_.overwrite, listed[suffix]);
    }
}

}  // namespace moonsite
