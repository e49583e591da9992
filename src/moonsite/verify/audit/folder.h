#pragma once

#include "moonsite/io/output_files.h"
#include "moonsite/verify/audit/audit.h"

namespace moonsite {

/// Where an audit is written: AUDIT.md, audit.html and statistics.html, among whatever else is there.
class AuditFolder {
public:
    /// Throws InputError if one of those may not be replaced, and MachineError if nothing can be written
    /// there.
    explicit AuditFolder(const fs::path& folder, Overwrite overwrite = Overwrite::only_ours);

    void write(const Audit& audit) const;

private:
    std::vector<fs::path> paths_;
    OutputFiles files_;
};

}  // namespace moonsite
