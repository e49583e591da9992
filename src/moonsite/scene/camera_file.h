// A rig or a calibration as a tree of keys and numbers, whatever its syntax.
#pragma once

#include "moonsite/config/values.h"

namespace moonsite {

/// Any of a key's names, in lower case and without underscores.
using KeyNames = std::initializer_list<std::string_view>;

/// A map in such a file. Its members throw InputError, naming the file and the key.
struct CameraFile {
    Origin origin;
    YAML::Node map;

    /// YAML, JSON, OpenCV's XML, or JPL's lines of "key = values", of up to 1 MB.
    static CameraFile read(const std::filesystem::path& file);

    /// The value of the first of `names` that is there with `suffix`.
    std::optional<YAML::Node> find(KeyNames names, std::string_view suffix = "") const;

    /// In lower case; empty if it is not there.
    std::string word(KeyNames names) const;

    /// A number, a list, a list of rows, or a matrix's `data`; empty if it is not there. Unless `counts` is
    /// empty, it must have one of them.
    std::vector<double> numbers(KeyNames names, std::initializer_list<std::size_t> counts,
                                std::string_view suffix = "") const;

    [[noreturn]] void fail(std::string_view message) const;
};

}  // namespace moonsite
