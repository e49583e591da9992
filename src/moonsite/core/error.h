// The two ways a command fails. Library code throws them; only a main turns them into an exit status.
#pragma once

#include <fmt/format.h>

#include <stdexcept>
#include <utility>

namespace moonsite {

class Error : public std::runtime_error {
public:
    template <class... Args>
    explicit Error(fmt::format_string<Args...> format, Args&&... args)
        : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)) {}
};

/// The user can mend it: an option, a setting or a file. Exit status 2.
class InputError : public Error {
public:
    using Error::Error;
};

/// The machine failed: disk, memory or OpenGL. Exit status 3.
class MachineError : public Error {
public:
    using Error::Error;
};

}  // namespace moonsite
