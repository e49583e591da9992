#include "moonsite/verify/audit/folder.h"

#include "moonsite/verify/audit/document.h"

namespace moonsite {

AuditFolder::AuditFolder(const fs::path& folder, Overwrite overwrite)
    : paths_{folder / "AUDIT.md", folder / "audit.html", folder / "statistics.html"},
      files_(paths_, overwrite) {}

void AuditFolder::write(const Audit& audit) const {
    constexpr std::string_view mark = "<!-- Written by Moonsite's make-audit, which replaces it. -->\n";
    const std::array texts{audit_markdown(audit), audit_html(audit), audit.statistics_html};
    for (std::size_t i = 0; i < texts.size(); ++i)
        files_.write(paths_.at(i), {bytes_of(mark), bytes_of(texts.at(i))});
}

}  // namespace moonsite
