// With small pages, first touching a large array costs several times as much as filling it.
#pragma once

#include <sys/mman.h>

#include "cuda/core/buffer.hpp"

namespace firn {

inline constexpr std::size_t huge_page_bytes = 2U << 20U;

/// For fresh memory that starts on a huge page. Clearing the pages is still slow, so if they will all be used
/// the threads share that. Each is given to one, since threads that first touch a page together each clear
/// it.
inline void use_huge_pages(const Backend& backend, void* first, std::size_t pages, Density density) {
  madvise(first, pages * huge_page_bytes, MADV_HUGEPAGE);
  if (density == Density::sparse) return;
  for_ranges(backend, static_cast<int>(pages), [first](int begin, int end) {
    for (int page = begin; page < end; ++page) static_cast<char*>(first)[page * huge_page_bytes] = 0;
  });
}

}  // namespace firn
