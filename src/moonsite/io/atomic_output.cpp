#include "moonsite/io/atomic_output.h"

#include <sys/stat.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>

#include "moonsite/core/error.h"

#include "moonsite/io/ownership.h"

namespace moonsite {
namespace {

fs::path folder_for(const fs::path& target, const std::string& suffix) {
    return target.parent_path() / ("." + target.filename().string() + ".moonsite-" + suffix);
}

void remove_abandoned(const fs::path& target, const fs::path& spared) {
    const std::string prefix = folder_for(target, "").filename();
    for (const auto& entry : fs::directory_iterator(target.parent_path())) {
        if (!entry.path().filename().string().starts_with(prefix) || entry.path() == spared) continue;
        std::error_code ignored;
        if (FolderLock(entry.path(), LOCK_EX | LOCK_NB).held()) fs::remove_all(entry.path(), ignored);
    }
}

}  // namespace

AtomicOutput::AtomicOutput(const fs::path& target, const std::string& recipe) : target_(resolved(target)) {
    const fs::path parent = target_.parent_path();
    fs::create_directories(parent);
    const FolderLock turn(parent, LOCK_EX);
    std::string name = folder_for(target_, recipe.empty() ? "XXXXXX" : recipe);
    remove_abandoned(target_, name);
    if (recipe.empty() ? mkdtemp(name.data()) == nullptr
                       : mkdir(name.c_str(), 0700) != 0 && errno != EEXIST) {
        throw MachineError("cannot write in {}: {}", parent.string(), std::strerror(errno));
    }
    if (turn.held() && !FolderLock(name, LOCK_EX | LOCK_NB).held())
        throw InputError("another command is writing {} now", target.string());
    folder_ = name;
    lock_.emplace(folder_, LOCK_EX);
}

AtomicOutput::~AtomicOutput() {
    std::error_code ignored;
    fs::remove_all(folder_, ignored);
}

double AtomicOutput::bytes_left_by(const fs::path& target, const std::string& recipe) {
    double bytes = 0;
    std::error_code absent;
    for (const auto& entry : fs::directory_iterator(folder_for(resolved(target), recipe), absent)) {
        struct stat status{};
        if (stat(entry.path().c_str(), &status) == 0) bytes += 512 * static_cast<double>(status.st_blocks);
    }
    return bytes;
}

void AtomicOutput::commit_file() {
    if (fs::exists(target_) && !fs::is_regular_file(target_)) {
        throw InputError("{} exists and is not a plain file; name a file to write", target_.string());
    }
    copy_access(target_, path());
    fs::rename(path(), target_);
}

void replace_file(const fs::path& target, const ByteChunks& pieces) {
    AtomicOutput staging(target);
    write_file(staging.path(), pieces);
    staging.commit_file();
}

}  // namespace moonsite
