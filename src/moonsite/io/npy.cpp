#include "moonsite/io/npy.h"

#include <fmt/ranges.h>
#include <regex>

#include "moonsite/core/error.h"

namespace moonsite {

NpyArray parse_npy(ByteView file, std::string_view name) {
    const std::string_view text(reinterpret_cast<const char*>(file.data()), file.size());
    if (text.size() < 12 || !text.starts_with("\x93NUMPY"))
        throw InputError("{} is not a NumPy .npy file", name);
    const std::size_t start = file[6] == 1 ? 10 : 12;
    const std::size_t length = file[8] + 256U * file[9];
    const std::string header(text.substr(start, std::min<std::size_t>(length, 512)));

    std::smatch type;
    std::smatch shape;
    if (!std::regex_search(header, type, std::regex(R"('descr': *'([<>|])(f[48]|[iu][24])')"))) {
        throw InputError("{} must hold 32- or 64-bit floats, or 16- or 32-bit integers", name);
    }
    if (!std::regex_search(header, shape, std::regex(R"('shape': *\((\d{1,7})L?, *(\d{1,7})L?,? *\))"))) {
        throw InputError("{} must be an array of two dimensions", name);
    }
    NpyArray array{std::stoi(shape[1]), std::stoi(shape[2]),
                   type.str(2)[0],      type.str(2)[1] - '0',
                   type[1] == ">",      std::regex_search(header, std::regex("'fortran_order': *True"))};
    const std::size_t size = static_cast<std::size_t>(array.rows) * array.columns * array.item_bytes;
    if (size == 0 || start + length + size > file.size()) {
        throw InputError("{} is cut short: it does not hold its {} x {} values", name, array.rows,
                         array.columns);
    }
    array.data = file.subspan(start + length, size);
    return array;
}

std::string npy_header(char kind, int item_bytes, const std::vector<int>& shape) {
    constexpr std::size_t length = 128 - 10;  // after the magic, the version and this length
    const std::string fields =
        fmt::format("{{'descr': '{}{}{}', 'fortran_order': False, 'shape': ({}), }}",
                    item_bytes == 1 ? '|' : '<', kind, item_bytes, fmt::join(shape, ", "));
    return fmt::format("\x93NUMPY\x01{0}{1}{0}{2:<{3}}\n", '\0', static_cast<char>(length), fields,
                       length - 1);
}

}  // namespace moonsite
