#include "moonsite/openspace/standin/contact_sheet.h"

#include "moonsite/core/raster.h"

namespace moonsite {
namespace {

constexpr int columns = 5;
constexpr int gap_px = 4;

}  // namespace

ContactSheet::ContactSheet(int width, int height, int count)
    : reduction_(ceil_div(std::max(width, height), 430)),
      cell_width_(width / reduction_ + gap_px),
      cell_height_(height / reduction_ + gap_px),
      sheet_(columns * cell_width_ + gap_px, ceil_div(count, columns) * cell_height_ + gap_px, 3) {
    std::ranges::fill(sheet_.bytes.span(), 64);
}

void ContactSheet::add(const Image& picture) {
    const ivec2 corner = ivec2(added_ % columns * cell_width_, added_ / columns * cell_height_) + gap_px;
    ++added_;
    for_each_texel({0, 0, cell_width_ - gap_px, cell_height_ - gap_px}, [&](int x, int y) {
        for (int c = 0; c < 3; ++c) {
            int sum = 0;
            for_each_texel({x * reduction_, y * reduction_, reduction_, reduction_},
                           [&](int i, int j) { sum += picture.pixel(i, j)[c]; });
            sheet_.pixel(corner.x + x, corner.y + y)[c] = static_cast<std::uint8_t>(sum / square(reduction_));
        }
    });
}

}  // namespace moonsite
