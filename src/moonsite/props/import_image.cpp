#include "moonsite/props/import_image.h"

#include <stb/stb_image.h>
#include <webp/decode.h>

#include <charconv>

#include "moonsite/core/error.h"
#include "moonsite/core/text.h"

namespace moonsite {
namespace {

/// glTF and COLLADA name files by URI, in which a space is %20.
std::string percent_decoded(std::string text) {
    for (std::size_t at = 0; at + 2 < text.size(); ++at) {
        std::uint8_t code = 0;
        const char* digits = &text[at + 1];
        if (text[at] == '%' && std::from_chars(digits, digits + 2, code, 16).ptr == digits + 2)
            text.replace(at, 3, 1, static_cast<char>(code));
    }
    return text;
}

std::optional<fs::path> in_any_case(const fs::path& file) {
    if (fs::is_regular_file(file)) return file;
    const std::string name = lower_case(file.filename().string());
    std::error_code no_such_folder;
    for (const auto& entry : fs::directory_iterator(file.parent_path(), no_such_folder)) {
        if (entry.is_regular_file() && lower_case(entry.path().filename().string()) == name)
            return entry.path();
    }
    return std::nullopt;
}

}  // namespace

fs::path find_companion(const fs::path& model, std::string name) {
    std::ranges::replace(name, '\\', '/');
    const fs::path folder = fs::absolute(model).parent_path();
    const std::array<fs::path, 2> spellings{name, percent_decoded(name)};
    for (const fs::path& spelling : spellings) {
        if (const auto file = in_any_case(folder / spelling)) return *file;
    }
    for (const char* usual : {"", "textures", "Textures", "../textures", "../materials/textures"}) {
        for (const fs::path& spelling : spellings) {
            if (const auto file = in_any_case(folder / usual / spelling.filename())) return *file;
        }
    }
    throw InputError("{} needs {}, which is missing; put it beside the model", model.filename().string(),
                     name);
}

DecodedImage decode_image(ByteView bytes, const std::string& name) {
    // Learn its size from its header, before any memory is spent.
    DecodedImage image;
    ivec2& size = image.map.size;
    const auto length = static_cast<int>(bytes.size());
    const bool is_webp = WebPGetInfo(bytes.data(), bytes.size(), &size.x, &size.y) != 0;
    if (!is_webp && stbi_info_from_memory(bytes.data(), length, &size.x, &size.y, nullptr) == 0)
        throw InputError("the texture {} is in no format that can be read; save it as PNG, JPEG or WebP",
                         name);
    if (std::max(size.x, size.y) > max_image_side)
        throw InputError("the texture {} is over the limit of {} pixels a side; make it smaller", name,
                         max_image_side);

    using Rgba = std::unique_ptr<std::uint8_t, void (*)(void*)>;
    const Rgba pixels = is_webp
                            ? Rgba(WebPDecodeRGBA(bytes.data(), bytes.size(), &size.x, &size.y), WebPFree)
                            : Rgba(stbi_load_from_memory(bytes.data(), length, &size.x, &size.y, nullptr, 4),
                                   stbi_image_free);
    if (!pixels) throw InputError("the texture {} is damaged; save it again as PNG, JPEG or WebP", name);

    const std::size_t count = static_cast<std::size_t>(size.x) * size.y;
    image.map.rgb.resize(3 * count);
    std::uint8_t least_alpha = 255;
    for (std::size_t i = 0; i < count; ++i) {
        std::copy_n(pixels.get() + 4 * i, 3, &image.map.rgb[3 * i]);
        least_alpha = std::min(least_alpha, pixels.get()[4 * i + 3]);
    }
    image.least_alpha = least_alpha / 255.0;
    return image;
}

}  // namespace moonsite
