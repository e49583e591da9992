// The formats in which lists of craters and rocks are published, each as the text of a table.
#pragma once

#include <optional>

#include "moonsite/io/files.h"
#include "moonsite/terrain/features/feature_kind.h"

namespace moonsite {

/// The table in a craterstats file or in a vector file that GDAL reads. Nothing if `file` is a table already.
/// Throws InputError.
std::optional<std::string> list_as_table(const fs::path& file, FeatureKind kind);

/// In the plugin `sources`, which brings GDAL: CSV of the `shape_headings` and the fields.
extern "C" void moonsite_read_vector_list(const fs::path& file, FeatureKind kind, std::string& csv);

}  // namespace moonsite
