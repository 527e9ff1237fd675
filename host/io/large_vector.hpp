#pragma once

#include <memory>
#include <vector>

#include "cuda/core/huge_pages.hpp"

namespace firn {

/// In huge pages.
template <class T>
std::vector<T> large_vector(std::size_t size, T value = {}, int threads = 1) {
  std::vector<T> values;
  values.reserve(size);
  std::size_t bytes = size * sizeof(T);
  if (void* first = values.data(); std::align(huge_page_bytes, huge_page_bytes, first, bytes) != nullptr)
    use_huge_pages(cpu_backend(threads), first, bytes / huge_page_bytes, Density::dense);
  values.assign(size, value);
  return values;
}

}  // namespace firn
