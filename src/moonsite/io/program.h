// The running program: what decides the last bits of its results, and the parts that it loads on demand.
#pragma once

#include <string>

namespace moonsite {

/// The version and a hash of the file that holds this code: "0.2.0+3fa2...".
const std::string& build_id();

/// The widest vector instructions that the terrain's loops use on this machine: "AVX2".
std::string instruction_set();

/// The address of `symbol` in lib/moonsite/`plugin`.so, found from where this code itself was loaded. Throws
/// MachineError.
void* plugin_entry(const std::string& plugin, const char* symbol);

}  // namespace moonsite
