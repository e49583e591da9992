#include "moonsite/core/memory.h"

#include <sys/mman.h>

#include <new>

namespace moonsite {

void* allocate_aligned(std::size_t bytes) {
    constexpr std::size_t huge_page = std::size_t{2} << 20U;
    const bool huge = bytes >= 2 * huge_page;
    const std::size_t alignment = huge ? huge_page : 64;
    const std::size_t rounded = (bytes / alignment + 1) * alignment;
    void* memory = std::aligned_alloc(alignment, rounded);
    if (memory == nullptr) throw std::bad_alloc();
    if (huge) madvise(memory, rounded, MADV_HUGEPAGE);
    return memory;
}

}  // namespace moonsite
