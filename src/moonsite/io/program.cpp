#include "moonsite/io/program.h"

#include <dlfcn.h>
#include <hwy/targets.h>
#include <link.h>

#include "moonsite/core/error.h"
#include "moonsite/io/files.h"

namespace moonsite {

namespace {

/// The shared object that holds this code, or else the executable.
fs::path library_file() {
    Dl_info symbol{};
    link_map* object = nullptr;
    dladdr1(reinterpret_cast<void*>(&library_file), &symbol, reinterpret_cast<void**>(&object),
            RTLD_DL_LINKMAP);
    const bool is_shared = object != nullptr && object->l_name[0] != '\0';
    return fs::canonical(is_shared ? object->l_name : "/proc/self/exe");
}

/// Beside a library, as in the build tree; below an installed one, which may be in an architecture's folder;
/// or across from bin/.
fs::path plugin_file(const std::string& plugin) {
    const fs::path home = library_file().parent_path();
    const std::string name = plugin + ".so";
    for (const fs::path& folder : {home, home / "moonsite", home / "../moonsite"}) {
        if (fs::exists(folder / name)) return folder / name;
    }
    return home / "../lib/moonsite" / name;
}

}  // namespace

const std::string& build_id() {
    static const std::string id = MOONSITE_VERSION "+" + hash_of_file(library_file());
    return id;
}

std::string instruction_set() {
    return hwy::TargetName(hwy::SupportedAndGeneratedTargets().front());
}

void* plugin_entry(const std::string& plugin, const char* symbol) {
    void* library = dlopen(plugin_file(plugin).c_str(), RTLD_LAZY);
    void* entry = library != nullptr ? dlsym(library, symbol) : nullptr;
    if (entry == nullptr) throw MachineError("cannot load the {} plugin: {}", plugin, dlerror());
    return entry;
}

}  // namespace moonsite
