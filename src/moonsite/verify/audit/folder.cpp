#include "moonsite/verify/audit/folder.h"

#include <list>

#include "moonsite/core/error.h"
#include "moonsite/verify/audit/document.h"

namespace moonsite {
namespace {

constexpr std::array file_names{"AUDIT.md", "audit.html", "statistics.html"};

/// The first line of each file, by which a later run knows it.
constexpr std::string_view mark = "<!-- Written by Moonsite's make-audit, which replaces it. -->\n";

}  // namespace

AuditFolder::AuditFolder(fs::path path) : path_(std::move(path)) {
    for (fs::path above = path_; above.has_relative_path(); above = above.parent_path()) {
        if (fs::exists(above) && !fs::is_directory(above))
            throw InputError("{} is a file; an audit needs a folder", above.string());
    }
    refuse_foreign_files();
    const AtomicOutput trial(path_ / file_names[0]);
}

void AuditFolder::refuse_foreign_files() const {
    for (const char* name : file_names) {
        const fs::path file = path_ / name;
        if (fs::exists(file) && !(fs::is_regular_file(file) && MappedFile(file).text().starts_with(mark)))
            throw InputError("{} was not written by make-audit; move it, or give another --out",
                             file.string());
    }
}

void AuditFolder::write(const Audit& audit) const {
    const std::array texts{audit_markdown(audit), audit_html(audit), audit.statistics_html};
    std::list<AtomicOutput> staged;
    for (std::size_t i = 0; i < texts.size(); ++i)
        write_file(staged.emplace_back(path_ / file_names.at(i)).path(),
                   {bytes_of(mark), bytes_of(texts.at(i))});
    refuse_foreign_files();
    for (AtomicOutput& file : staged) file.commit_file();
}

}  // namespace moonsite
