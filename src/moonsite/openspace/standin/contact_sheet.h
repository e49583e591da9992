#pragma once

#include "moonsite/core/image.h"

namespace moonsite {

/// Pictures of one size, reduced, in rows of five.
class ContactSheet {
public:
    ContactSheet(int width, int height, int count);

    void add(const Image& picture);
    const Image& image() const { return sheet_; }

private:
    int reduction_;
    int cell_width_;
    int cell_height_;
    int added_ = 0;
    Image sheet_;
};

}  // namespace moonsite
