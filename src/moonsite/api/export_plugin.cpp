#include "moonsite/api/export_plugin.h"

#include "moonsite/export/options.h"
#include "moonsite/export/run.h"

namespace moonsite {

void moonsite_export(const LoadedSite& site, const fs::path& out, const api::Keys& options,
                     Overwrite overwrite, std::string& summary) {
    ExportRequest request;
    for (const api::Key& option : options) export_option(option.name).set(request, option.value);
    request.out = out;
    request.overwrite = overwrite;
    summary = describe(run_export(site, request));
}

}  // namespace moonsite
