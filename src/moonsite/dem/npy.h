#pragma once

#include "moonsite/core/files.h"

namespace moonsite {

/// A two-dimensional NumPy array of real numbers, within the bytes of its file.
struct NpyArray {
    int rows = 0;
    int columns = 0;
    char kind = 0;  ///< 'f', 'i' or 'u'.
    int item_bytes = 0;
    bool big_endian = false;
    bool fortran_order = false;
    ByteView data{};
};

/// Throws InputError, naming `name` and the cause.
NpyArray parse_npy(ByteView file, std::string_view name);

}  // namespace moonsite
