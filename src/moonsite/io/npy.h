#pragma once

#include "moonsite/io/files.h"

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

/// What comes before little-endian values in row-major order. `kind` is 'f', 'i' or 'u', and `shape` has at
/// least two sides. It is padded so that the values start on a multiple of 64 bytes.
std::string npy_header(char kind, int item_bytes, const std::vector<int>& shape);

}  // namespace moonsite
