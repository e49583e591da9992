#include "moonsite/core/program.h"

#include <dlfcn.h>
#include <hwy/targets.h>

#include "moonsite/core/error.h"
#include "moonsite/core/files.h"

namespace moonsite {

const std::string& build_id() {
    static const std::string id = MOONSITE_VERSION "+" + hash_of_file("/proc/self/exe");
    return id;
}

std::string instruction_set() {
    return hwy::TargetName(hwy::SupportedAndGeneratedTargets().front());
}

void* plugin_entry(const std::string& plugin, const char* symbol) {
    const fs::path path =
        fs::canonical("/proc/self/exe").parent_path() / "../lib/moonsite" / (plugin + ".so");
    void* library = dlopen(path.c_str(), RTLD_LAZY);
    void* entry = library != nullptr ? dlsym(library, symbol) : nullptr;
    if (entry == nullptr) throw MachineError("cannot load the {} plugin: {}", plugin, dlerror());
    return entry;
}

}  // namespace moonsite
