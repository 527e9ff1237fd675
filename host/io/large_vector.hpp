#pragma once

#include <sys/mman.h>

#include <memory>
#include <vector>

namespace firn {

/// In huge pages. With small ones, first touching a large grid costs several times as much as filling it.
template <class T>
std::vector<T> large_vector(std::size_t size, T value = {}) {
  constexpr std::size_t huge_page_bytes = 2U << 20U;
  std::vector<T> values;
  values.reserve(size);
  std::size_t bytes = size * sizeof(T);
  if (void* first = values.data(); std::align(huge_page_bytes, huge_page_bytes, first, bytes) != nullptr)
    madvise(first, bytes / huge_page_bytes * huge_page_bytes, MADV_HUGEPAGE);
  values.assign(size, value);
  return values;
}

}  // namespace firn
