#pragma once

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <filesystem>

namespace moonsite {

/// Holds an advisory lock on a folder; `operation` is flock's. Where the file system has no locks, it is
/// never `held`.
class FolderLock {
public:
    FolderLock(const std::filesystem::path& folder, int operation)
        : descriptor_(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)),
          held_(flock(descriptor_, operation) == 0) {}
    FolderLock(const FolderLock&) = delete;
    FolderLock& operator=(const FolderLock&) = delete;
    ~FolderLock() { close(descriptor_); }

    bool held() const { return held_; }

private:
    int descriptor_;
    bool held_;
};

}  // namespace moonsite
