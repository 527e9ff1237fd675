#pragma once

#include <sys/mman.h>

#include <memory>
#include <vector>

#include "cuda/core/backend.hpp"

namespace firn {

/// In huge pages. With small ones, first touching a large grid costs several times as much as filling it.
/// Even so, clearing them is most of the time, and the threads share that.
template <class T>
std::vector<T> large_vector(std::size_t size, T value = {}, int threads = 1) {
  constexpr std::size_t huge_page_bytes = 2U << 20U;
  std::vector<T> values;
  values.reserve(size);
  std::size_t bytes = size * sizeof(T);
  if (void* first = values.data(); std::align(huge_page_bytes, huge_page_bytes, first, bytes) != nullptr) {
    const std::size_t pages = bytes / huge_page_bytes;
    madvise(first, pages * huge_page_bytes, MADV_HUGEPAGE);
    for_ranges(cpu_backend(threads), static_cast<int>(pages), [first](int begin, int end) {
      for (int page = begin; page < end; ++page) static_cast<char*>(first)[page * huge_page_bytes] = 0;
    });
  }
  values.assign(size, value);
  return values;
}

}  // namespace firn
