#pragma once

#include "moonsite/verify/audit/audit.h"

namespace moonsite {

/// Where an audit is written: AUDIT.md, audit.html and statistics.html, among whatever else is there.
class AuditFolder {
public:
    /// Throws InputError if one of those names is taken by a file that make-audit did not write, and
    /// MachineError if nothing can be written there.
    explicit AuditFolder(fs::path path);

    /// No file is replaced until all are written.
    void write(const Audit& audit) const;

private:
    void refuse_foreign_files() const;

    fs::path path_;
};

}  // namespace moonsite
