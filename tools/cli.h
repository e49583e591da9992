// What the commands share: options, and turning errors into exit statuses.
#pragma once

#include <CLI/CLI.hpp>
#include <functional>

#include "moonsite/io/ownership.h"

namespace moonsite {

inline constexpr const char* default_site = "output/site";
inline constexpr int exit_check_failed = 1;

/// Parses the command line, then returns the status of `command`: 2 if it throws for bad input, 3 for the
/// machine.
int run_command(CLI::App& app, int argc, char** argv, const std::function<int()>& command);

/// An option that names a file or folder. A Windows path is translated under WSL, and refused elsewhere.
CLI::Option* add_path(CLI::App& app, const std::string& name, std::string& path, const std::string& help);
const CLI::Validator& native_path();

void add_site(CLI::App& app, std::string& site);
void add_threads(CLI::App& app, int& threads);

/// --force, which every command that writes has.
void add_force(CLI::App& app, Overwrite& overwrite);

}  // namespace moonsite
