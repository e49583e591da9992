#include "moonsite/io/atomic_output.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstring>

#include "moonsite/core/error.h"
#include "moonsite/io/folder_lock.h"
#include "moonsite/io/ownership.h"

namespace moonsite {
namespace {

int open_folder(const fs::path& folder) {
    return open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
}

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

void carry_over(const fs::path& from, const fs::path& to, const std::set<std::string>& ours) {
    for (const auto& entry : fs::recursive_directory_iterator(from)) {
        const fs::path name = entry.path().lexically_relative(from);
        const bool folder = fs::is_directory(entry.symlink_status());
        if (ours.contains(name.generic_string()) || (folder && !fs::is_empty(entry.path()))) continue;
        if (folder) {
            fs::create_directories(to / name);
            continue;
        }
        if (fs::exists(to / name)) {
            throw InputError("{} is in the way and was not written by Moonsite; move it",
                             entry.path().string());
        }
        fs::create_directories((to / name).parent_path());
        std::error_code no_links;
        fs::create_hard_link(entry.path(), to / name, no_links);
        if (no_links) fs::copy(entry.path(), to / name, fs::copy_options::copy_symlinks);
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
    lock_ = open_folder(folder_);
    flock(lock_, LOCK_EX);
}

AtomicOutput::~AtomicOutput() {
    std::error_code ignored;
    fs::remove_all(folder_, ignored);
    close(lock_);
}

double AtomicOutput::bytes_left_by(const fs::path& target, const std::string& recipe) {
    double bytes = 0;
    std::error_code absent;
    for (const auto& entry : fs::directory_iterator(folder_for(resolved(target), recipe), absent)) {
        struct stat status {};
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

void AtomicOutput::commit_folder(const std::function<std::set<std::string>(const fs::path&)>& ours) {
    const FolderLock turn(target_.parent_path(), LOCK_EX);
    if (!fs::exists(target_)) {
        fs::rename(path(), target_);
        return;
    }
    carry_over(target_, path(), ours(target_));
    if (renameat2(AT_FDCWD, path().c_str(), AT_FDCWD, target_.c_str(), RENAME_EXCHANGE) == 0) return;
    // Network and Windows drives cannot exchange. Between these renames the old result waits under a name
    // that no later run removes.
    const fs::path previous = target_.string() + ".previous";
    fs::rename(target_, previous);
    fs::rename(path(), target_);
    fs::remove_all(previous);
}

void replace_file(const fs::path& target, const ByteChunks& pieces) {
    AtomicOutput staging(target);
    write_file(staging.path(), pieces);
    staging.commit_file();
}

}  // namespace moonsite
